// The kernels that a gate checks. They depend on nothing of the machine.
#pragma once

#include "fuzz/Campaign.h"

namespace tilecheck {

struct GateCase {
  Request request;
  /// Its choices and its use of the GPU are kept, as a campaign's and a witness's are not.
  bool isFromSuite = false;
  /// If not, it would take too long, and is only compiled.
  bool runs = true;
};

struct GatePlan {
  /// The contents of a file of results, whose kernels are checked first, without their own faults.
  std::string witnesses;
  std::vector<SourcedProblem> suite;
  uint64_t seed = 0;
  int64_t cases = 0;
};

/// Such as "gfx942 mma+prefetch=true". With the problem, it names a kernel.
std::string placeOf(const Request &request);

/// None comes twice.
std::vector<GateCase> gateCases(const Scope &scope, const GatePlan &plan);

} // namespace tilecheck
