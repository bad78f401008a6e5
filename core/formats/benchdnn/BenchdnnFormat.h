// oneDNN's benchdnn: convolution and matmul descriptors, the options that apply to them, batch
// files of both, command lines, and the `__REPRO:` lines of its log.
//
//   --dir=FWD_D,BWD_D --dt=f16 mb50ic64ih56oc64kh3ph1n"res2a"  12x128x64:12x64x128
//
// A descriptor gives one problem for each combination of the options' lists, labelled with its
// name. docs/inputs.md has the options.
#pragma once

#include "core/formats/text/Reading.h"

#include <filesystem>
#include <functional>

namespace tilecheck {

inline constexpr int maxIncludeDepth = 16;
/// Over one input, counting a file as often as it is included. So is `maxTextBytes` counted.
inline constexpr int maxIncludes = 10'000;

/// The text of a file that `--batch` may mean, or nothing if there is no such file.
using IncludeLoader = std::function<std::optional<std::string>(const std::filesystem::path &)>;

/// Throws InputError for a file that is there but is too long, unreadable, or no plain file.
std::optional<std::string> loadFromDisk(const std::filesystem::path &path);

/// `fileName` is empty for text typed as an argument. An include is sought beside the file that
/// names it, then beside those that led there, then in the working folder. Throws InputError; for
/// too many includes or entries, before any problem is built.
Reading readBenchdnn(std::string_view text, std::string_view fileName,
                     const ReadOptions &options = {}, const IncludeLoader &load = loadFromDisk);

} // namespace tilecheck
