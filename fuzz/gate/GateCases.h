// The kernels that a gate checks. They depend on nothing of the machine.
#pragma once

#include "fuzz/campaign/Campaign.h"

namespace tilecheck {

/// A problem's text; and a place, such as "gfx942 mma+prefetch=true", or for a function that the
/// subject gets as it was written, "gfx942 default@main".
using KernelKey = std::pair<std::string, std::string>;

struct GateCase {
  Request request;
  KernelKey key;
  /// Its choices and its use of the GPU are kept, as a campaign's and a witness's are not.
  bool isFromSuite = false;
  /// What `check` takes to repeat it: the problem's text, or the file that has its function.
  std::string input = request.problem;
};

struct GatePlan {
  /// The contents of a file of results, whose kernels are checked first, without their own faults.
  std::string witnesses;
  std::vector<SourcedProblem> suite;
  /// Whether the suite is tilecheck's own. Only there is a large problem compiled and not run, and
  /// a smaller twin runs beside it.
  bool isOwnSuite = false;
  uint64_t seed = 0;
  int64_t cases = 0;
};

/// The place without its function.
std::string placeOf(const Request &request);

/// None comes twice.
std::vector<GateCase> gateCases(const Scope &scope, const GatePlan &plan);

} // namespace tilecheck
