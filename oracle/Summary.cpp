#include "oracle/Summary.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

namespace tilecheck::oracle {

// The vectors are explicit because a compiler may not reorder a minimum of floats.
void Summary::add(std::span<const double> values) {
  constexpr size_t width = 4;
  using Doubles [[clang::ext_vector_type(width)]] = double;
  using Bits [[clang::ext_vector_type(width)]] = int64_t;
  constexpr int64_t fractionMask = (int64_t{1} << 52) - 1;
  Doubles most = largest;
  Doubles least = smallest;
  Doubles leastBit = quantum;
  Bits fractions = 0;
  Bits nans = 0;
  auto addSome = [&](const double *first, size_t count) {
    Doubles some = 0;
    std::memcpy(&some, first, count * sizeof(double));
    const Doubles magnitude = __builtin_elementwise_abs(some);
    const auto bits = std::bit_cast<Bits>(magnitude);
    const Bits withoutLowestBit = bits & (bits - 1) & ~((bits & fractionMask) == 0);
    // All ones are a NaN, which fails the comparisons below.
    auto unlessZero = [&](Doubles each) {
      return std::bit_cast<Doubles>(std::bit_cast<Bits>(each) | (bits == 0));
    };
    const Doubles nonZero = unlessZero(magnitude);
    const Doubles lowestBit = unlessZero(magnitude - std::bit_cast<Doubles>(withoutLowestBit));
    most = magnitude > most ? magnitude : most;
    least = nonZero < least ? nonZero : least;
    leastBit = lowestBit < leastBit ? lowestBit : leastBit;
    fractions |= bits;
    // Only a NaN has greater bits than an infinity, and makes this negative.
    nans |= std::bit_cast<int64_t>(double{INFINITY}) - bits;
  };
  const size_t rest = values.size() % width;
  for (size_t first = 0; first < values.size() - rest; first += width)
    addSome(&values[first], width);
  if (rest != 0)
    addSome(values.last(rest).data(), rest);
  largest = __builtin_reduce_or(nans) < 0 ? INFINITY : __builtin_reduce_max(most);
  smallest = __builtin_reduce_min(least);
  quantum = __builtin_reduce_min(leastBit);
  powersOfTwo &= (__builtin_reduce_or(fractions) & fractionMask) == 0;
}

bool Summary::addFinite(std::span<const double> values) {
  const Summary before = *this;
  add(values);
  if (std::isfinite(largest))
    return true;
  std::vector<double> finite(values.size());
  std::ranges::transform(values, finite.begin(),
                         [](double value) { return std::isfinite(value) ? value : 0; });
  *this = before;
  add(finite);
  return false;
}

} // namespace tilecheck::oracle
