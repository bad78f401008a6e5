// The problems behind a command's INPUT: a file, a folder of files, or one entry as text.
#pragma once

#include "core/formats/text/Format.h"
#include "fuzz/campaign/Campaign.h"
#include "fuzz/run/DeclinedProblems.h"
#include "reports/Completeness.h"

namespace tilecheck {

struct InputOptions {
  /// By default each input's ending or text says.
  std::optional<Format> format;
  std::optional<int64_t> batch;
  /// Run-time sizes for the dynamic loops of MLIR functions, by name.
  std::map<std::string, int64_t> sizes;
  /// The user's own data, in the order of a function's arguments.
  std::vector<std::string> dataFiles;
  /// Whether the subject is handed MLIR as it was written.
  bool keepsFunctions = false;
  /// As in MlirOptions.
  std::function<std::string(const std::string &)> lower;
  /// Is told the place and cause of what is skipped, and how many entries share them.
  std::function<void(const std::string &, int64_t)> onSkip = [](const std::string &, int64_t) {};
  /// Is told anything else that the user should know.
  std::function<void(const std::string &)> onNote = [](const std::string &) {};
  /// If not empty, the error to give should no input need `lower`.
  std::string ifNothingIsLowered;
};

/// What a run does not check, which its summary must say.
struct LeftOut {
  Omissions omissions;
  std::vector<std::string> lines;

  void addDeclined(const DeclinedProblems &declined);
};

/// Never empty, and none comes twice. `leftOut` is told what was skipped, for a run's summary.
/// Throws InputError.
std::vector<SourcedProblem> readInputs(const std::vector<std::string> &inputs,
                                       const InputOptions &options = {},
                                       LeftOut *leftOut = nullptr);

/// Without the further run-time sizes of an MLIR function, which all have one kernel.
std::vector<SourcedProblem> oncePerFunction(std::vector<SourcedProblem> problems);

} // namespace tilecheck
