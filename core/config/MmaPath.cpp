#include "core/config/LoopNest.h"
#include "core/config/PathRules.h"

namespace tilecheck {

ConfigChoice contractionOnIntrinsics(Path path, const Problem &problem, const Target &target,
                                     const ConfigOptions &options) {
  if (!isContraction(problem))
    return Decline{"not a contraction"};
  const Config config{.path = path, .loopNest = unmergedLoops(problem)};
  return completeIntrinsicConfig(
      problem, target, config,
      transposedByLastLoops(problem, config, lastLoopOf(problem.lhs), lastLoopOf(problem.rhs)),
      options);
}

ConfigChoice chooseMmaConfig(const Problem &problem, const Target &target,
                             const ConfigOptions &options) {
  return contractionOnIntrinsics(Path::Mma, problem, target, options);
}

} // namespace tilecheck
