// What it is to check one kernel, wherever its code comes from.
#pragma once

#include "core/kernel/Device.h"
#include "core/result/ResultRecord.h"
#include "fuzz/running/Artifacts.h"
#include "fuzz/running/SpareCores.h"

#include <functional>

namespace tilecheck {

/// Where the seconds went.
struct StageTimes {
  double mlir = 0, llvm = 0, link = 0, load = 0, oracle = 0, run = 0;
};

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

struct Runnable {
  std::unique_ptr<LoadedKernel> kernel;
  DeviceTraits traits;
  /// The checks that the code has had already, and the verdict that one gave. That is the kernel's
  /// only if the trials find nothing worse.
  std::vector<std::string> staticChecks;
  std::optional<CheckerEvent> flaw;
  /// The same kernel with no checker to stop it, which shows what it would have written.
  std::function<std::unique_ptr<LoadedKernel>()> unchecked;
  /// Whether right results count for nothing if none of the work was done on the device.
  bool mustUseDevice = false;
};

/// Whether the subject is another program. It is then given whole tensors, and chooses its own
/// configs.
inline bool isExternal(const Request &request) { return request.subject != "builtin"; }
inline bool isEmulated(const Request &request) { return request.device == "emulator"; }
inline bool canSample(const Request &request) {
  return !isExternal(request) && isEmulated(request);
}

} // namespace tilecheck
