// Runs a kernel on the data of every trial, and judges what it gives.
#pragma once

#include "core/problem/Problem.h"
#include "fuzz/running/Check.h"

namespace tilecheck {

/// Among the artifacts of a failure whose whole result could be seen: its ErrorMap.
inline constexpr const char *mapFileName = "map.json";

/// Whether the emulator runs only a sample of the problem's workgroups, unless the request says
/// `full`.
bool isPastWorkBudget(const Problem &problem);

/// Returns what stands in the way of a pass, and notes in `outcome` what was checked.
std::optional<CheckerEvent> runTrials(const Problem &problem, const Runnable &runnable,
                                      const CheckOptions &options, CheckOutcome &outcome);

} // namespace tilecheck
