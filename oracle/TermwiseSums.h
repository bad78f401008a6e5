// The sums of a problem like a depthwise convolution, whose matrices would be too small for a
// matrix product. Each step adds one term to many sums.
#pragma once

#include "oracle/Reference.h"

namespace tilecheck::oracle {

/// Like `sumProducts`, for a float accumulator. All the terms of a few sums are in memory at once.
Sums sumTermByTerm(const Problem &problem, const Box &box, const Inputs &inputs, bool withBounds);

} // namespace tilecheck::oracle
