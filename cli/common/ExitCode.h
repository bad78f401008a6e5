// The exit codes, which are a public contract.
#pragma once

#include "reports/Tally.h"

namespace tilecheck::cli {

enum class ExitCode : uint8_t {
  Clean = 0,
  Findings = 1,
  BadInput = 2,
  /// The harness failed, checked nothing, or could not judge what was asked for by name.
  NotChecked = 3,
};

/// For kernels that the user named, each of which must be judged.
inline ExitCode exitCodeFor(const Tally &tally) {
  if (tally.failures() > 0)
    return ExitCode::Findings;
  return tally.count(Verdict::Unsupported) > 0 || tally.judged() == 0 ? ExitCode::NotChecked
                                                                      : ExitCode::Clean;
}

} // namespace tilecheck::cli
