// What a correct kernel may give for each sum of a box, before the epilogue.
#pragma once

#include "oracle/Allowed.h"
#include "oracle/Reference.h"

namespace tilecheck::oracle {

/// The allowed values of consecutive points, as separate arrays so that loops over them vectorise.
struct AllowedChunk {
  static constexpr int64_t capacity = 512;

  Allowed at(int64_t index) const {
    return isExact ? Allowed::exactly(low[index])
                   : Allowed{low[index], high[index], mayBeNan[index]};
  }
  /// Sets `high` and `mayBeNan` in an exact chunk, so that single points may be changed.
  void makeIntervals() {
    for (int64_t index = 0; isExact && index < size; ++index)
      set(index, Allowed::exactly(low[index]));
    isExact = false;
  }
  void set(int64_t index, const Allowed &allowed) {
    low[index] = allowed.low;
    high[index] = allowed.high;
    mayBeNan[index] = allowed.mayBeNan;
  }

  int64_t size = 0;
  /// Each point allows only `low`, which may be a NaN. `high` and `mayBeNan` are then not set.
  bool isExact = false;
  std::array<double, capacity> low, high;
  std::array<bool, capacity> mayBeNan;
};

class AllowedSums {
public:
  /// `elementwise` has the initial value, if there is one, and then the steps' tensors, at each
  /// point. `likelyExact` is a hint that affects only speed.
  AllowedSums(const Problem &problem, const Box &box, const Inputs &inputs,
              std::span<const Values> elementwise, const DeviceTraits &traits, bool likelyExact);

  /// Fills `chunk` with the points from `first`. `inits` has each one's initial value.
  void fill(int64_t first, std::span<const double> inits, AllowedChunk &chunk) const;

private:
  bool areAllExact(int64_t first, std::span<const double> inits) const;
  Allowed bounded(int64_t point, double init) const;
  Allowed around(double sum, double magnitude, double roundings) const;
  /// The sum of the magnitudes of this sum's finite terms.
  double magnitudeAt(int64_t point, double init) const;
  /// The most roundings that a term of this sum can pass through. Adding zero is exact, so only
  /// non-zero terms count.
  double roundingsAt(int64_t point, double init) const;

  const ElementFormat &accumulator;
  SumBound bound;
  Sums sums;
  /// The sums with subnormal inputs flushed to zero. Set only if there are such inputs and the
  /// device may flush them.
  std::optional<Sums> flushed;
  double largest = accumulator.maxFinite();
  /// Terms whose magnitudes sum to less than this add up exactly, in any order.
  double exactBelow = 0;
  /// An initial value below this may be taken as zero.
  double initFlushedBelow = 0;
  /// One factor of every product is a power of two.
  bool productsExact = false;
  /// No product overflows the accumulator or loses bits to underflow.
  bool termsFit = false;
  /// A sum that is rounded once has exactly one correct value: round to nearest, ties to even.
  bool roundsToNearest = false;
  /// As `DeviceTraits::inexactMatrixUnit`.
  bool isInexact = false;
};

} // namespace tilecheck::oracle
