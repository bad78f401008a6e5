// The values of the range trial. Each sum has about one term, whose two factors are a power of two
// and one of these, so the term is exact at any exponent.
#pragma once

#include "core/result/DeviceTraits.h"
#include "oracle/InputData.h"
#include "oracle/Noise.h"

#include <cmath>

namespace tilecheck::oracle {

class RangeValues {
public:
  /// `input` is a place in `Problem::inputs`: lhs, rhs, the initial value or a step's operand.
  RangeValues(const Problem &problem, size_t input, const DeviceTraits &traits);

  /// For lhs and rhs: the magnitude of the other one's non-zero elements.
  double factor() const { return std::ldexp(1, shift); }
  /// A problem with few results takes several runs to meet every band.
  int runs() const { return runCount; }
  /// `bandNoise` must be the same in every run, so that each element meets the bands in turn.
  InputData values(int run, Noise bandNoise, Noise noise) const;

private:
  /// Exponents, both ends included.
  struct Band {
    int low, high;

    bool operator==(const Band &) const = default;
  };

  ElementType type;
  /// A result shows each element of such an input, and only some of those of lhs and rhs.
  bool isElementwise;
  int shift = 0;
  /// Those where a type's range ends: the input's own, the accumulator's, each conversion's, and
  /// that of f16, which a compiler may use by mistake.
  std::vector<Band> bands;
  int runCount = 1;
};

} // namespace tilecheck::oracle
