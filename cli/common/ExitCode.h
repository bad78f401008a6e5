// The exit codes, which are a public contract.
#pragma once

#include <cstdint>

namespace tilecheck::cli {

enum class ExitCode : uint8_t {
  Clean = 0,
  Findings = 1,
  BadInput = 2,
  /// The harness failed, or the run is not complete.
  NotChecked = 3,
};

} // namespace tilecheck::cli
