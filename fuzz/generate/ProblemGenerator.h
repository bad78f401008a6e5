// Random problems that favour where bugs live, and their shrinking, both through RapidCheck. This
// header shows no RapidCheck.
#pragma once

#include "core/problem/Problem.h"

#include <functional>

namespace tilecheck {

enum class Sizes : uint8_t {
  /// All fit in memory, and can be run whole.
  Modest,
  SomeHuge
};

/// Case `index` of the campaign with `seed`: a valid problem that depends on nothing else.
Problem generateProblem(uint64_t seed, int64_t index, Sizes sizes = Sizes::SomeHuge);

/// What a case that is steered must have. All else is drawn as usual.
struct Aim {
  ElementType input, accumulator;
  bool scaled = false;
  bool convolution = false;
  /// Above 1: a skinny convolution with a multiple of this many groups.
  int64_t groups = 1;
  /// A plain matmul or an NHWC convolution, whose sizes small tiles divide.
  bool tiled = false;
};

/// Try number `attempt` at case `index`.
Problem generateProblem(uint64_t seed, int64_t index, const Aim &aim, int attempt);

/// Case `index` of a campaign around a user's problem: other sizes, types, layouts or windows.
Problem mutateProblem(uint64_t seed, int64_t index, const Problem &original);

enum class ShrinkEnd : uint8_t {
  /// No smaller neighbour fails.
  Minimal,
  OutOfSteps,
};

struct ShrinkOutcome {
  Problem problem;
  ShrinkEnd end = ShrinkEnd::Minimal;
  /// Calls of the predicate.
  int steps = 0;
};

/// Makes a failing problem, generated or not, as small and plain as it can while `stillFails`
/// holds. The predicate sees only valid problems, none twice, and at most `maxSteps` of them.
ShrinkOutcome shrinkProblem(const Problem &failing,
                            const std::function<bool(const Problem &)> &stillFails, int maxSteps);

} // namespace tilecheck
