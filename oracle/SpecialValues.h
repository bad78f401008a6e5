// Where the special-values trial puts its NaNs and infinities.
#pragma once

#include "oracle/InputData.h"

#include <array>
#include <limits>

namespace tilecheck::oracle {

inline constexpr std::array specialValueCycle{std::numeric_limits<double>::quiet_NaN(),
                                              std::numeric_limits<double>::infinity(),
                                              -std::numeric_limits<double>::infinity()};

/// Special values at both ends of the sums of alternate rows of `operand`, and 0 elsewhere. Each
/// element is in the sums of up to `overlap` rows, and rows are spaced out by that much more.
/// They take the values of the cycle in turn, from number `first`.
InputData specialValues(const Problem &problem, const Operand &operand, int64_t overlap, int first);

} // namespace tilecheck::oracle
