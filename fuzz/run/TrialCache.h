// A problem's kernels, on all paths and targets, have the same trials, and a worker mostly gets
// them one after another. So each process keeps the trials of its last problem.
#pragma once

#include "core/program/Computation.h"
#include "oracle/Oracle.h"

#include <mutex>

namespace tilecheck {

/// A plan that computes each trial once, as far as a limit on memory allows. Threads may share it.
class CachedPlan {
public:
  CachedPlan(std::unique_ptr<TrialPlan> plan, uint64_t bytesToKeep)
      : plan(std::move(plan)), bytesLeft(bytesToKeep), kept(this->plan->size()) {}

  const TrialPlan &uncached() const { return *plan; }
  std::shared_ptr<const Trial> trial(int index);

private:
  std::unique_ptr<TrialPlan> plan;
  std::mutex mutex;
  uint64_t bytesLeft;
  std::vector<std::shared_ptr<const Trial>> kept;
};

/// May return the same plan as the last call did, if that had the same arguments and no given data.
std::shared_ptr<CachedPlan> cachedPlanFor(const Computation &computation, uint64_t seed,
                                          const DeviceTraits &traits,
                                          std::vector<GivenTensor> given);

} // namespace tilecheck
