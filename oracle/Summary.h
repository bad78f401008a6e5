// What the oracle needs to know about an input to tell whether its sums are exact.
#pragma once

#include <cmath>
#include <span>

namespace tilecheck::oracle {

/// Statistics over the finite values that the sums read from one input.
struct Summary {
  /// The largest magnitude, and the smallest non-zero magnitude.
  double largest = 0, smallest = INFINITY;
  /// The largest power of two that divides every value.
  double quantum = INFINITY;
  /// Whether every value is zero or ± a power of two.
  bool powersOfTwo = true;

  /// A NaN or an infinity among `values` makes `largest` infinite.
  void add(std::span<const double> values);
  /// Leaves out NaNs and infinities, and returns whether there were none.
  bool addFinite(std::span<const double> values);

  bool operator==(const Summary &) const = default;
};

} // namespace tilecheck::oracle
