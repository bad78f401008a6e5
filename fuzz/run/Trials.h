// Runs a kernel on the data of every trial, and judges what it gives.
#pragma once

#include "core/problem/Problem.h"
#include "fuzz/run/Check.h"

namespace tilecheck {

/// Sets the result's outcome, and notes what was checked. A kernel that fails goes on through the
/// other trials, unless the request says otherwise or it runs for its artifacts, which are those of
/// the first failure.
void runTrials(const Problem &problem, const Runnable &runnable, const CheckOptions &options,
               CheckResult &result);

} // namespace tilecheck
