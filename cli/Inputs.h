// The problems behind a command's INPUT: a file, a folder of files, or one entry as text.
#pragma once

#include "core/formats/text/Format.h"
#include "fuzz/Campaign.h"

namespace tilecheck::cli {

struct InputOptions {
  /// By default each input's ending or text says.
  std::optional<Format> format;
  std::optional<int64_t> batch;
};

/// Never empty, and none comes twice. Standard error is told what was skipped, and why. Throws
/// InputError.
std::vector<SourcedProblem> readInputs(const std::vector<std::string> &inputs,
                                       const InputOptions &options = {});

} // namespace tilecheck::cli
