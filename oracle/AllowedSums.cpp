#include "oracle/AllowedSums.h"

#include <algorithm>

namespace tilecheck::oracle {
namespace {

/// The magnitude below which the device may read an element as zero. Small floats are widened
/// before any arithmetic sees them, and are normal then.
double flushedBelow(ElementType type, const DeviceTraits &traits) {
  const ElementFormat &format = formatOf(type);
  return traits.flushesSubnormals && format.isFloat() && !format.isSmallFloat()
             ? format.smallestNormal()
             : 0;
}

InputData flushing(const InputData &data, double limit) {
  return [&data, limit](std::span<const int64_t> elements, std::span<double> values) {
    data(elements, values);
    std::ranges::replace_if(values, [=](double value) { return std::abs(value) < limit; }, 0);
  };
}

} // namespace

AllowedSums::AllowedSums(const Problem &problem, const Box &box, const Inputs &inputs,
                         std::span<const Values> elementwise, const DeviceTraits &traits,
                         bool likelyExact)
    : accumulator(formatOf(problem.accumulator)), bound(problem.accumulator, traits),
      sums(sumProducts(problem, box, inputs, !likelyExact)) {
  if (!accumulator.isFloat())
    return;
  const auto [lhs, rhs] = sums.inputs;
  Summary init;
  if (problem.init)
    init.add(elementwise[0]);
  const double quantum = std::min(lhs.quantum * rhs.quantum, init.quantum);
  const double smallestUnflushed = std::ldexp(
      accumulator.smallestNormal(), traits.flushesSubnormals ? 0 : 1 - accumulator.precision());
  if (quantum >= smallestUnflushed && !traits.inexactMatrixUnit)
    exactBelow = std::min(std::ldexp(quantum, accumulator.precision()), largest);
  isInexact = traits.inexactMatrixUnit;
  productsExact = lhs.powersOfTwo || rhs.powersOfTwo;
  termsFit = quantum >= smallestUnflushed && lhs.largest * rhs.largest <= largest;
  roundsToNearest = traits.rounding == Rounding::Nearest &&
                    resultExposesSum(problem, elementwise.subspan(problem.init ? 1 : 0));
  initFlushedBelow = problem.init ? flushedBelow(problem.init->type, traits) : 0;

  const std::array limits{flushedBelow(problem.lhs.type, traits),
                          flushedBelow(problem.rhs.type, traits)};
  if (lhs.smallest < limits[0] || rhs.smallest < limits[1] || init.smallest < initFlushedBelow) {
    Inputs without = inputs;
    for (size_t side = 0; side < limits.size(); ++side)
      without[side] = flushing(inputs[side], limits[side]);
    flushed = sumProducts(problem, box, without, /*withBounds=*/true);
  }
  const double largestSum =
      static_cast<double>(problem.reductionSize()) * lhs.largest * rhs.largest + init.largest;
  if (likelyExact && (flushed || !(largestSum < exactBelow)))
    sums = sumProducts(problem, box, inputs, /*withBounds=*/true);
}

double AllowedSums::magnitudeAt(int64_t point, double init) const {
  return sums.magnitudes[point] + (std::isfinite(init) ? std::abs(init) : 0);
}

double AllowedSums::roundingsAt(int64_t point, double init) const {
  const double products = sums.termCounts[point];
  // RDNA3 adds two products at a time, on a grid of at most half an ulp of the largest term. Each
  // of the three terms may lose a step of the grid, even a zero, and then the sum is rounded. That
  // is two ulps in all, for a step that may have just one product (rocm-systems issue 12056).
  if (isInexact)
    return 2 * products;
  return products == 0 ? 0 : products - (init != 0 ? 0.0 : 1.0) + (productsExact ? 0.0 : 1.0);
}

[[gnu::always_inline]] inline Allowed AllowedSums::around(double sum, double magnitude,
                                                          double roundings) const {
  // The reference has rounded at most once, to f64, and the epilogue rounds that to the accumulator
  // type. For a single operation on narrower floats, this double rounding equals one rounding.
  if (roundsToNearest && (roundings == 0 || (roundings == 1 && termsFit)))
    return Allowed::exactly(sum);
  if (roundings > 0 || termsFit || !std::isfinite(sum))
    return bound.around(sum, magnitude, roundings);
  // The single term may overflow the accumulator, and truncation then gives the largest finite
  // value.
  if (std::abs(sum) > largest)
    return sum > 0 ? Allowed{largest, INFINITY, false} : Allowed{-INFINITY, -largest, false};
  return bound.around(sum, magnitude, roundTo(accumulator.type, sum) != sum);
}

[[gnu::always_inline]] inline Allowed AllowedSums::bounded(int64_t point, double init) const {
  const double magnitude = magnitudeAt(point, init);
  Allowed allowed = around(sums.values[point] + init, magnitude,
                           magnitude < exactBelow ? 0 : roundingsAt(point, init));
  if (!flushed)
    return allowed;
  const double flushError = std::max(sums.magnitudes[point] - flushed->magnitudes[point], 0.0) +
                            (std::abs(init) < initFlushedBelow ? std::abs(init) : 0);
  return {allowed.low - flushError, allowed.high + flushError,
          allowed.mayBeNan || std::isnan(flushed->values[point])};
}

/// A vectorised test that `bounded` would allow only the sum itself at each point.
bool AllowedSums::areAllExact(int64_t first, std::span<const double> inits) const {
  if (sums.magnitudes.empty())
    return true;
  if (flushed || !(roundsToNearest || termsFit))
    return false;
  const double maxRoundings = roundsToNearest && termsFit ? 1 : 0;
  int64_t exact = 0;
  for (int64_t index = 0; index < std::ssize(inits); ++index) {
    const int64_t isSmall = magnitudeAt(first + index, inits[index]) < exactBelow;
    const int64_t isShort = roundingsAt(first + index, inits[index]) <= maxRoundings;
    exact += isSmall | isShort;
  }
  return exact == std::ssize(inits);
}

void AllowedSums::fill(int64_t first, std::span<const double> inits,
                       AllowedChunk &__restrict chunk) const {
  const int64_t size = chunk.size = std::ssize(inits);
  const double *values = &sums.values[first];
  chunk.isExact = areAllExact(first, inits);
  if (chunk.isExact)
    for (int64_t index = 0; index < size; ++index)
      chunk.low[index] = values[index] + inits[index];
  else
    for (int64_t index = 0; index < size; ++index)
      chunk.set(index, bounded(first + index, inits[index]));
  for (int64_t index = 0; sums.hasSkippedSpecials && index < size; ++index)
    if (sums.nanIfPaddingCounts[first + index]) {
      chunk.makeIntervals();
      chunk.mayBeNan[index] = true;
    }
}

} // namespace tilecheck::oracle
