// The sums of the rounding trial. Each lies halfway between two values of the type that it is
// rounded to, or as near to that as the accumulator can hold.
#pragma once

#include "core/problem/Problem.h"

#include <array>

namespace tilecheck::oracle {

/// Three powers of two, which are normal values of the input's type.
struct Tie {
  double large, halfUlp;
  /// 0 if the accumulator or the input has no room below `halfUlp`.
  double nudge;
  /// The value of the other input.
  double factor = 1;

  /// The even neighbour is the lower or the upper; and with a nudge, the odd one is nearer.
  int variants() const { return nudge == 0 ? 2 : 4; }
  /// The terms of a sum. Past the variants come their negatives.
  std::array<double, 3> terms(int64_t variant) const;
};

/// One for each conversion that rounds, or else one for the sum itself; but none that terms of type
/// `input` cannot make.
std::vector<Tie> tiesOf(const Problem &problem, ElementType input);

} // namespace tilecheck::oracle
