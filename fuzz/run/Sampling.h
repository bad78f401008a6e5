// Which kernels are too large to run whole, and how much of them samples have covered.
#pragma once

#include "core/kernel/Device.h"
#include "core/problem/Problem.h"

#include <set>

namespace tilecheck {

/// Below this budget, every trial runs every workgroup.
bool isPastWorkBudget(const Problem &problem);

/// Whether one run of every workgroup would take at most about ten seconds. It goes by the
/// instructions that a sample executed and not by a clock, so it is the same on every machine.
bool isWholeRunAffordable(const Problem &problem, std::span<const LaunchSample> samples);

class WorkgroupCoverage {
public:
  void add(std::span<const LaunchSample> samples);
  /// Of the launch that is least covered.
  double share() const;

private:
  struct Launch {
    uint64_t workgroups = 0;
    std::set<uint64_t> ran;
  };

  std::vector<Launch> launches;
};

} // namespace tilecheck
