#include "fuzz/run/TrialCache.h"

#include <tuple>

namespace tilecheck {
namespace {

/// Enough for every trial of any layer of ResNet-50.
constexpr uint64_t maxKeptBytes = 192 << 20;

} // namespace

std::shared_ptr<const Trial> CachedPlan::trial(int index) {
  if (const std::scoped_lock lock(mutex); kept.at(index))
    return kept[index];
  std::shared_ptr<const Trial> made = plan->trial(index);
  const std::scoped_lock lock(mutex);
  if (made->bytesHeld() <= bytesLeft) {
    bytesLeft -= made->bytesHeld();
    kept[index] = made;
  }
  return made;
}

std::shared_ptr<CachedPlan> cachedPlanFor(const Computation &computation, uint64_t seed,
                                          const DeviceTraits &traits,
                                          std::vector<GivenTensor> given) {
  thread_local std::tuple<Computation, uint64_t, DeviceTraits> lastArguments;
  thread_local std::shared_ptr<CachedPlan> last;
  // Kept trials need fresh memory, which is slow, so nothing is kept until a problem has come
  // twice.
  thread_local bool hasSeenRepeat = false;
  const std::tuple arguments(computation, seed, traits);
  const bool isRepeat = given.empty() && arguments == lastArguments;
  hasSeenRepeat |= isRepeat;
  const bool isKept = given.empty() && hasSeenRepeat;
  if (last && isRepeat)
    return last;
  last.reset();
  auto plan = std::make_shared<CachedPlan>(
      computation.problem() ? planTrials(*computation.problem(), seed, traits, std::move(given))
                            : planTrials(*computation.program(), seed, traits, std::move(given)),
      isKept ? maxKeptBytes : 0);
  last = isKept ? plan : nullptr;
  lastArguments = arguments;
  return plan;
}

} // namespace tilecheck
