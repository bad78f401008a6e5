// What a correct kernel may give for each sum of a box, before the epilogue.
#pragma once

#include "oracle/Allowed.h"
#include "oracle/Reference.h"

namespace tilecheck::oracle {

class AllowedSums {
public:
  /// `elementwise` has the initial value, if there is one, and then the steps' tensors, at each
  /// point. `likelyExact` only saves time.
  AllowedSums(const Problem &problem, const Box &box, const Inputs &inputs,
              std::span<const Values> elementwise, const DeviceTraits &traits, bool likelyExact);

  [[gnu::always_inline]] Allowed at(int64_t point, double init) const {
    Allowed allowed = sums.magnitudes.empty() ? Allowed::exactly(sums.values[point] + init)
                                              : bounded(point, init);
    allowed.mayBeNan |= sums.nanIfPaddingCounts[point];
    return allowed;
  }

private:
  Allowed bounded(int64_t point, double init) const;
  Allowed around(double sum, double magnitude, double roundings) const;
  /// Adding a zero is exact, so only the other terms count.
  double roundingsAt(int64_t point, double init) const;

  const ElementFormat &accumulator;
  SumBound bound;
  Sums sums;
  /// The same with subnormal inputs taken as zero, if there are any and the device may do that.
  std::optional<Sums> flushed;
  double largest = accumulator.maxFinite();
  /// Terms whose magnitudes sum to less than this add up exactly, in any order.
  double exactBelow = 0;
  /// An initial value below this may be taken as zero.
  double initFlushedBelow = 0;
  /// One factor of every product is a power of two.
  bool productsExact = false;
  /// No product overflows the accumulator, or has a bit below its range.
  bool termsFit = false;
  /// A sum with one rounding has one right value: the nearest, or of two the even one.
  bool roundsToNearest = false;
};

} // namespace tilecheck::oracle
