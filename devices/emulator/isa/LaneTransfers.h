// Moves bytes between memory, where each lane's bytes are consecutive, and registers, where each
// word's lanes are. Whole waves take a vectorised route.
#pragma once

#include "devices/emulator/isa/Memory.h"

namespace tilecheck::emulator {
namespace detail {

using FourWords [[clang::ext_vector_type(4)]] = uint32_t;
using EightWords [[clang::ext_vector_type(8)]] = uint32_t;

/// Transposes two 4 × 4 matrices: one in the low halves of the rows, and one in the high halves.
[[gnu::always_inline]] inline void transpose(std::array<EightWords, 4> &rows) {
  auto low = [](EightWords a, EightWords b) {
    return __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13);
  };
  auto high = [](EightWords a, EightWords b) {
    return __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15);
  };
  const std::array pairs{low(rows[0], rows[2]), high(rows[0], rows[2]), low(rows[1], rows[3]),
                         high(rows[1], rows[3])};
  rows = {low(pairs[0], pairs[2]), high(pairs[0], pairs[2]), low(pairs[1], pairs[3]),
          high(pairs[1], pairs[3])};
}

/// One wide store, unlike eight narrow ones, lets the next instruction load the words at once.
template <size_t bytes, typename Offset>
  requires(bytes <= 4)
[[gnu::always_inline]] inline void gatherEight(const std::byte *start, const Offset *offsets,
                                               Lanes *words, size_t first) {
  EightWords values;
#pragma clang loop unroll(full)
  for (size_t lane = 0; lane < 8; ++lane) {
    uint32_t value = 0;
    std::memcpy(&value, start + offsets[first + lane], bytes);
    values[lane] = value;
  }
  std::memcpy(&words[0][first], &values, sizeof values);
}

template <size_t bytes, typename Offset>
  requires(bytes > 4)
[[gnu::always_inline]] inline void gatherEight(const std::byte *start, const Offset *offsets,
                                               Lanes *words, size_t first) {
  auto read = [&](size_t lane) {
    FourWords value{};
    std::memcpy(&value, start + offsets[first + lane], bytes);
    return value;
  };
  std::array<EightWords, 4> rows;
#pragma clang loop unroll(full)
  for (size_t lane = 0; lane < 4; ++lane)
    rows[lane] = __builtin_shufflevector(read(lane), read(lane + 4), 0, 1, 2, 3, 4, 5, 6, 7);
  transpose(rows);
#pragma clang loop unroll(full)
  for (size_t word = 0; word < (bytes + 3) / 4; ++word)
    std::memcpy(&words[word][first], &rows[word], sizeof(EightWords));
}

template <size_t bytes, typename Offset>
[[gnu::always_inline]] inline void scatterEight(std::byte *start, const Offset *offsets,
                                                const Lanes *words, size_t first) {
  std::array<EightWords, 4> rows{};
#pragma clang loop unroll(full)
  for (size_t word = 0; word < (bytes + 3) / 4; ++word)
    std::memcpy(&rows[word], &words[word][first], sizeof(EightWords));
  transpose(rows);
#pragma clang loop unroll(full)
  for (size_t lane = 0; lane < 8; ++lane) {
    const FourWords value = lane < 4 ? rows[lane % 4].lo : rows[lane % 4].hi;
    std::memcpy(start + offsets[first + lane], &value, bytes);
  }
}

/// Loads a whole wave's bytes at once, if they are consecutive. Returns whether they are.
template <size_t bytes, typename Offset>
[[gnu::always_inline]] inline bool loadIfConsecutive(uint64_t lanes, const std::byte *start,
                                                     const Offset *offsets, Lanes &words) {
  const uint32_t count = lanes >> 32 == 0 ? 32 : 64;
  if (lanes != ~uint64_t{0} >> (64 - count) ||
      offsets[count - 1] - offsets[0] != static_cast<Offset>(bytes * (count - 1)))
    return false;
  Offset differences = 0;
  forEachLane(count,
              [&](size_t lane) { differences |= offsets[lane] ^ (offsets[0] + bytes * lane); });
  if (differences != 0)
    return false;
  const std::byte *__restrict first = start + offsets[0];
  forEachLane(count, [&](size_t lane) {
    std::conditional_t<bytes == 2, uint16_t, uint32_t> value = 0;
    std::memcpy(&value, first + bytes * lane, bytes);
    words[lane] = value;
  });
  return true;
}

/// Calls `eight(first)` for each aligned group of eight lanes that are all in `lanes`, and
/// `one(lane)` for the other lanes, in ascending order.
template <typename Eight, typename One>
[[gnu::always_inline]] inline void forEachGroup(uint64_t lanes, Eight eight, One one) {
  for (uint32_t first = 0; lanes != 0; first += 8, lanes >>= 8)
    if ((lanes & 0xff) == 0xff) [[likely]]
      eight(first);
    else
      forEachLaneIn(lanes & 0xff, [&](uint32_t lane) { one(first + lane); });
}

} // namespace detail

/// Like `forEachLaneIn`, and faster for a short body.
template <typename Body>
[[gnu::always_inline]] inline void forEachLaneUnrolled(uint64_t lanes, Body body) {
  auto eight = [&](uint32_t first) {
#pragma clang loop unroll(full)
    for (uint32_t lane = 0; lane < 8; ++lane)
      body(first + lane);
  };
  detail::forEachGroup(lanes, eight, body);
}

/// Loads `bytes` bytes from `start + offsets[lane]` into each of `lanes`, with zeros up to the end
/// of the last word.
template <typename Offset>
void gatherLanes(uint32_t bytes, uint64_t lanes, const std::byte *start, const Offset *offsets,
                 Lanes *words) {
  withSize(bytes, [=]<size_t size> {
    if constexpr (size == 2 || size == 4)
      if (detail::loadIfConsecutive<size>(lanes, start, offsets, *words))
        return;
    auto one = [=](uint32_t lane) { putLane<size>(words, lane, start + offsets[lane]); };
    auto eight = [=](uint32_t first) { detail::gatherEight<size>(start, offsets, words, first); };
    detail::forEachGroup(lanes, eight, one);
  });
}

/// Where lanes overlap, the highest one's bytes remain.
template <typename Offset>
void scatterLanes(uint32_t bytes, uint64_t lanes, std::byte *start, const Offset *offsets,
                  const Lanes *words) {
  withSize(bytes, [=]<size_t size> {
    auto one = [=](uint32_t lane) {
      std::memcpy(start + offsets[lane], getLane<size>(words, lane).data(), size);
    };
    auto eight = [=](uint32_t first) { detail::scatterEight<size>(start, offsets, words, first); };
    if constexpr (size > 4)
      detail::forEachGroup(lanes, eight, one);
    else
      forEachLaneUnrolled(lanes, one);
  });
}

inline void copyLanes(uint64_t lanes, const Lanes &from, Lanes &to) {
  if (lanes == ~uint64_t{0})
    to = from;
  else if (lanes == ~uint32_t{0})
    std::memmove(to.data(), from.data(), sizeof to / 2);
  else
    forEachBit(lanes >> 32 == 0 ? 32 : 64, lanes, [&, values = from](size_t lane, bool isCopied) {
      to[lane] = isCopied ? values[lane] : to[lane];
    });
}

} // namespace tilecheck::emulator
