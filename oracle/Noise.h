// Counter-based random numbers: each is a function of a key, so any element of a tensor can be
// generated independently.
#pragma once

#include <bit>
#include <cstdint>
#include <utility>

namespace tilecheck::oracle {

class Noise {
public:
  explicit Noise(uint64_t seed) : state(seed) {}

  /// Derives an independent generator for `key`, with SplitMix64's mixing function.
  Noise operator[](uint64_t key) const {
    uint64_t mixed = state + (key + 1) * 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return Noise(mixed ^ mixed >> 31);
  }

  uint64_t bits() const { return state; }
  int64_t below(int64_t limit) const {
    return static_cast<int64_t>(static_cast<unsigned __int128>(state) * limit >> 64);
  }

  /// Returns a non-zero integer in [-limit, limit].
  int64_t signedUpTo(int64_t limit) const {
    const int64_t drawn = below(2 * limit) - limit;
    return drawn >= 0 ? drawn + 1 : drawn;
  }

  /// Maps `index` through a random permutation of [0, size), by cycle walking: `scrambled` repeats
  /// until the result is in range.
  int64_t shuffled(int64_t index, int64_t size) const {
    auto value = static_cast<uint64_t>(index);
    do
      value = scrambled<uint64_t>(value, std::bit_width(static_cast<uint64_t>(size)));
    while (std::cmp_greater_equal(value, size));
    return static_cast<int64_t>(value);
  }

  /// A bijection on numbers of `width` bits. It is the same for any wider `Word`.
  template <typename Word>
  [[gnu::always_inline]] Word scrambled(Word value, Word width) const {
#pragma clang loop unroll(full)
    for (int round = 0; round < 3; ++round) {
      value *= static_cast<Word>(std::rotr(state, 21 * round)) | 1;
      value = (value + static_cast<Word>(state >> (32 - round))) & ((Word{1} << width) - 1);
      value ^= value >> (width + 1) / 2;
    }
    return value;
  }

private:
  uint64_t state;
};

} // namespace tilecheck::oracle
