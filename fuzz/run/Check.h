// What it is to check one kernel, wherever its code comes from.
#pragma once

#include "fuzz/run/SpareCores.h"
#include "subjects/Subject.h"

#include <functional>

namespace tilecheck {

struct CheckResult {
  ResultRecord record;
  StageTimes times;
};

/// Whose code is running, and so whom to blame if the process dies. `Kernel` is only for a device
/// that runs it unwatched.
enum class Executing : uint8_t { Harness, Compiler, Kernel };

struct CheckOptions {
  Artifacts artifacts;
  /// Called whenever that changes, and at a first failure, with what is known so far.
  std::function<void(Executing, const ResultRecord &)> onSwitch = [](Executing,
                                                                     const ResultRecord &) {};
  /// For the programs of an external subject.
  double seconds = 600;
  /// If there are any, trials on the emulator run side by side.
  SpareCores *spareCores = nullptr;
};

using Check = std::function<CheckResult(const Request &, const CheckOptions &)>;

} // namespace tilecheck
