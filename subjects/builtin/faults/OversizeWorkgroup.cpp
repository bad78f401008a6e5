#include "core/problem/Arithmetic.h"
#include "subjects/builtin/faults/Fault.h"

namespace tilecheck::planted {
namespace {

constexpr int64_t smallResult = 2048;

void takeResultWhole(const Problem &problem, const Target &, Config &config) {
  const int64_t elements = elementCount(problem.resultShape());
  if (config.path != Path::Generic || problem.isDynamic() || elements > smallResult)
    return;
  for (const ResultDimension &dimension : problem.result) {
    config.workgroup[dimension.loop] = problem.loops[dimension.loop].size;
    config.thread[dimension.loop] = 1;
  }
  config.promote.clear();
  config.workgroupSize = {roundUp(elements, config.subgroupSize), 1, 1};
}

} // namespace

Fault oversizeWorkgroup() {
  return {.name = "oversize-workgroup",
          .faultClass = FaultClass::Resource,
          .description =
              "the generic path gives a small result one workgroup, with a thread for each element",
          .rewriteConfig = takeResultWhole};
}

} // namespace tilecheck::planted
