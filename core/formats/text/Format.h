// The formats that an input may have, and how to tell which one it has.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tilecheck {

enum class Format : uint8_t { Problems, Mlir, Miopen, Benchdnn, Onnx };

/// As `--format` spells it.
std::string_view toString(Format format);
/// Throws InputError, listing the choices.
Format formatNamed(std::string_view name);

/// From `.problems`, `.mlir`, `.miopen`, `.benchdnn` or `.onnx`, in any case. Ask this first: a
/// model may be far larger than text may be.
std::optional<Format> formatOfEnding(std::string_view fileName);

/// From the first line that only one format would have, however much of a log comes before it.
/// `text` is a file's, or was typed as an argument. Prose and binary data have no format.
std::optional<Format> formatOfText(std::string_view text);

} // namespace tilecheck
