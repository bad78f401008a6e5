// The compiler under test, set up for one Request.
#pragma once

#include "core/kernel/Device.h"
#include "core/problem/Problem.h"
#include "core/result/ResultRecord.h"
#include "core/target/Target.h"
#include "subjects/Artifacts.h"

#include <variant>

namespace tilecheck {

/// Where the seconds went.
struct StageTimes {
  double mlir = 0, llvm = 0, link = 0, load = 0, oracle = 0, run = 0;
};

/// A compiled kernel, ready for its trials.
struct Runnable {
  std::unique_ptr<LoadedKernel> kernel;
  DeviceTraits traits;
  /// The checks that the code has had already, and the verdict that one gave. That is the kernel's
  /// only if the trials find nothing worse.
  std::vector<std::string> staticChecks;
  std::optional<CheckerEvent> validationError;
  /// The same kernel with no checker to stop it, which shows what it would have written.
  std::function<std::unique_ptr<LoadedKernel>()> unchecked;
  /// Whether right results count for nothing if none of the work was done on the device.
  bool mustUseDevice = false;
};

/// The steps are apart so that one that dies is known, and a compiler has already said what it
/// chose. An event from any is the kernel's verdict, `declined` included.
class Subject {
public:
  virtual ~Subject() = default;
  /// Once before a run: throws InputError for a mistake in the user's flags that every kernel
  /// would meet, and that the compiler would be blamed for.
  virtual void checkUsage() const {}
  /// Returns the config's text.
  virtual std::variant<std::string, CheckerEvent> configure(const Problem &problem) = 0;
  virtual std::optional<CheckerEvent> compile(const Problem &problem, const Artifacts &artifacts,
                                              StageTimes &times) = 0;
  /// Adds what only `compile` could learn.
  virtual void describe(ResultRecord &) const {}
  virtual std::variant<Runnable, CheckerEvent>
  load(const Problem &problem, const Artifacts &artifacts, StageTimes &times) = 0;
};

inline const Target &targetOf(const Request &request) {
  return targetNamed(request.target, request.vulkanLimits);
}

/// Whether the subject is another program. It is then given whole tensors, and chooses its own
/// configs.
inline bool isExternal(const Request &request) { return request.subject != "builtin"; }
inline bool isEmulated(const Request &request) { return request.device == "emulator"; }
inline bool canSample(const Request &request) {
  return !isExternal(request) && isEmulated(request);
}

} // namespace tilecheck
