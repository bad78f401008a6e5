// A kernel that is another program: each run writes the input files, runs it, for the emulator over
// the stand-in HIP library, and reads its output file and the journal.
#pragma once

#include "core/support/Sandbox.h"
#include "subjects/Subject.h"
#include "subjects/program/Call.h"

namespace tilecheck {

struct ProgramRun {
  std::vector<std::string> command;
  Environment environment;
  /// The event for a program that failed although no checker fired. By default a crash.
  std::function<std::optional<CheckerEvent>(const ProgramEnd &)> explain = [](const ProgramEnd &) {
    return std::nullopt;
  };
  /// As in Runnable.
  bool mustUseDevice = false;
  /// Whether the program is known to have no kernel to launch.
  bool hasNoKernel = false;
};

/// It borrows `sandbox`.
Runnable programKernel(const Sandbox &sandbox, const Request &request, const Problem &problem,
                       Call call, ProgramRun run, const Artifacts &artifacts);

/// For a program that ran out of time. It is blamed only if it used most of that itself.
CheckerEvent timeoutOf(const std::string &program, const ProgramEnd &end,
                       double excusedSeconds = 0);

/// The line of a program's output that says most about why it failed. Empty if it printed nothing.
std::string failureLineOf(std::string_view output);

} // namespace tilecheck
