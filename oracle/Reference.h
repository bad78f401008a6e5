// Σ lhs·rhs for every point of a box's parallel loops, as Eigen matrix products of gathered blocks.
// The results are in row-major order of the parallel loops, by loop number.
#pragma once

#include "oracle/InputData.h"
#include "oracle/Summary.h"

namespace tilecheck::oracle {

/// Block scales are applied first, which is exact. Products with the zeros of padding are skipped.
struct Sums {
  /// Makes `size` sums of no terms.
  Sums(int64_t size, bool withBounds)
      : values(size), nanIfPaddingCounts(size), magnitudes(withBounds ? size : 0),
        termCounts(withBounds ? size : 0) {}

  /// The sums: in f64 for floats, and modulo 2^32 as signed values for integers.
  Values values;
  /// Whether computing the skipped products instead would give a NaN.
  std::vector<bool> nanIfPaddingCounts;
  /// Whether that is so for any sum.
  bool hasSkippedSpecials = false;
  std::array<Summary, 2> inputs;
  /// For each sum's finite products: the sum of their magnitudes, and how many are non-zero.
  Values magnitudes, termCounts;

  bool operator==(const Sums &) const = default;
};

/// `magnitudes` and `termCounts` are filled only if `withBounds` is set and the accumulator is a
/// float.
Sums sumProducts(const Problem &problem, const Box &box, const Inputs &inputs, bool withBounds);

} // namespace tilecheck::oracle
