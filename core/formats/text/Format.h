// The formats that an input may have, and how to tell which one it has.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tilecheck {

/// `Miopen` and `Blas` have one reader, which takes the commands of both.
enum class Format : uint8_t { Problems, Mlir, Miopen, Blas, Benchdnn, Onnx };

/// As `--format` spells it.
std::string_view toString(Format format);
/// Throws InputError, listing the choices.
Format formatNamed(std::string_view name);

/// From the format's name, or `.mlirbc`, in any case. Ask this first: a
/// model may be far larger than text may be.
std::optional<Format> formatOfEnding(std::string_view fileName);

bool isMlirBytecode(std::string_view bytes);
/// Whether an MLIR function begins on this line, which Markdown may quote.
bool beginsFunction(std::string_view line);

/// From the first line that only one format would have, however much of a log comes before it.
/// `text` is a file's, or was typed as an argument. Prose has no format, nor has binary data other
/// than MLIR bytecode.
std::optional<Format> formatOfText(std::string_view text);

} // namespace tilecheck
