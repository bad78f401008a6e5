// The problems behind a command's INPUT: a file, a folder of files, or one entry as text.
#pragma once

#include "core/formats/text/Format.h"
#include "fuzz/Campaign.h"
#include "fuzz/DeclinedProblems.h"
#include "reports/Completeness.h"

namespace tilecheck::cli {

struct InputOptions {
  /// By default each input's ending or text says.
  std::optional<Format> format;
  std::optional<int64_t> batch;
  /// The user's own data, in the order of a function's arguments.
  std::vector<std::string> dataFiles;
  /// Whether the subject is handed MLIR as it was written.
  bool keepsFunctions = false;
  /// The IREE that reads the dialects that only it has. If empty, the one on the PATH.
  std::string ireeBin;
  /// Whether it was named though it is not the subject, which is a slip unless a file needs it.
  bool ireeMustRead = false;
  /// Whether standard output is told what was skipped, too.
  bool json = false;
};

/// What a run does not check, which its summary must say.
struct LeftOut {
  Omissions omissions;
  std::vector<std::string> lines;

  void addDeclined(const DeclinedProblems &declined);
  /// On standard error.
  void print() const;
};

/// Never empty, and none comes twice. Standard error is told what was skipped, and why; and so is
/// `leftOut`, for a run's end. Throws InputError.
std::vector<SourcedProblem> readInputs(const std::vector<std::string> &inputs,
                                       const InputOptions &options = {},
                                       LeftOut *leftOut = nullptr);

/// Without the further run-time sizes of an MLIR function, which all have one kernel.
std::vector<SourcedProblem> oncePerFunction(std::vector<SourcedProblem> problems);

} // namespace tilecheck::cli
