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

struct CheckOutcome {
  ResultRecord record;
  StageTimes times;

  /// With no event, the verdict is a pass.
  void conclude(const std::optional<CheckerEvent> &event) {
    const CheckerEvent &end = event.value_or(CheckerEvent{Verdict::Pass});
    record.verdict = end.verdict;
    record.reason = end.message;
    record.site = end.site;
    record.otherSite = end.otherSite;
    record.checker = end.checker;
  }
};

/// Whose code is running, and so whom to blame if the process dies. `Kernel` is only for a device
/// that runs it unwatched.
enum class Stage : uint8_t { Harness, Compiler, Kernel };

struct CheckOptions {
  Artifacts artifacts;
  /// Called at each change of stage, with what is known so far.
  std::function<void(Stage, const ResultRecord &)> onStage = [](Stage, const ResultRecord &) {};
  /// For the programs of an external subject.
  double seconds = 600;
  /// If there are any, trials on the emulator run side by side.
  SpareCores *spareCores = nullptr;
};

using Check = std::function<CheckOutcome(const Request &, const CheckOptions &)>;

struct Runnable {
  std::unique_ptr<LoadedKernel> kernel;
  DeviceTraits traits;
  /// The checks that the code has had already, and the verdict that one gave. That stands only if
  /// the trials find nothing worse.
  std::vector<std::string> staticChecks;
  std::optional<CheckerEvent> flaw;
  /// The same kernel with no checker to stop it, which shows what it would have written.
  std::function<std::unique_ptr<LoadedKernel>()> unchecked;
};

/// Whether the subject is another program. It is then given whole tensors, and chooses its own
/// configs.
inline bool isExternal(const Request &request) { return request.subject != "builtin"; }
inline bool isEmulated(const Request &request) { return request.device == "emulator"; }
inline bool canSample(const Request &request) {
  return !isExternal(request) && isEmulated(request);
}

} // namespace tilecheck
