// Σ lhs·rhs for every point of a box's parallel loops, as Eigen matrix products of gathered blocks.
// The results are in row-major order of the parallel loops, by loop number.
#pragma once

#include "oracle/InputData.h"

#include <cmath>

namespace tilecheck::oracle {

/// What is true of every finite value that a sum took from one input.
struct Summary {
  /// Magnitudes. Zeros do not count for the smallest.
  double largest = 0, smallest = INFINITY;
  /// The largest power of two that divides every value.
  double quantum = INFINITY;
  /// Or zeros, of either sign.
  bool powersOfTwo = true;

  void add(std::span<const double> values);
};

/// Block scales are applied first, which is exact. Products with the zeros of padding are skipped.
struct Sums {
  /// In f64, or for integers modulo 2^32, as signed values.
  Values values;
  /// Whether computing the skipped products instead would give a NaN.
  std::vector<bool> nanIfPaddingCounts;
  std::array<Summary, 2> inputs;
  /// Of the finite products: the sum of their magnitudes, and how many are not zero.
  Values magnitudes, termCounts;
};

/// The last two members are filled only `withBounds`.
Sums sumProducts(const Problem &problem, const Box &box, const Inputs &inputs, bool withBounds);

} // namespace tilecheck::oracle
