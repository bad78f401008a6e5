#include "devices/emulator/trace/LoadPlan.h"

#include "devices/emulator/isa/LaneTransfers.h"

#include <algorithm>
#include <bit>
#include <climits>
#include <utility>

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace tilecheck::emulator {

LoadPlan::LoadPlan(const LanePattern &pattern, uint32_t waveLanes) : pattern(pattern) {
  method = waveLanes == 32 ? chooseMethod<32>() : chooseMethod<64>();
  if (std::cmp_equal(std::popcount(pattern.lanes), waveLanes))
    stride = pattern.offsets[1];
  for (uint32_t lane = 0; lane < waveLanes; ++lane)
    if (pattern.offsets[lane] != int64_t{pattern.offsets[1]} * lane)
      stride.reset();
}

template <uint32_t lanes>
LoadPlan::Method LoadPlan::chooseMethod() {
  constexpr uint64_t allLanes = ~uint64_t{0} >> (64 - lanes);
  if (planWindows())
    return (pattern.lanes | pattern.zeroed) == allLanes ? loadWindows<lanes>
                                                        : loadSomeWindows<lanes>;
  if (pattern.lanes != allLanes)
    return loadLaneByLane;
  // Whether each lane has the address of the lane whose number is its own ANDed with `mask`.
  auto dependsOnlyOn = [&](uint32_t mask) {
    for (uint32_t lane = 0; lane < lanes; ++lane)
      if (pattern.offsets[lane] != pattern.offsets[lane & mask])
        return false;
    return true;
  };
  Method chosen = nullptr;
  withSize(pattern.bytes, [&]<size_t bytes> {
    if (dependsOnlyOn(~3U))
      chosen = loadQuads<lanes, (bytes + 3) / 4>;
    else if (dependsOnlyOn(7))
      chosen = loadRepeats<lanes, bytes, 8>;
    else if (dependsOnlyOn(15))
      chosen = loadRepeats<lanes, bytes, 16>;
    else if (dependsOnlyOn(31))
      chosen = loadRepeats<lanes, bytes, 32>;
    else
      chosen = loadRepeats<lanes, bytes, lanes>;
  });
  return chosen;
}

bool LoadPlan::planWindows() {
  if (pattern.bytes > 4)
    return false;
  bool fits = true;
  constexpr uint32_t zeros = 0x80808080;
  shuffles.fill(zeros);
  const uint32_t loaded = ~uint32_t{0} >> (32 - 8 * pattern.bytes);
  for (uint32_t window = 0; window < windows.size(); ++window) {
    const uint64_t lanes = pattern.lanes & uint64_t{0xf} << 4 * window;
    windows[window] = lanes == 0 ? 0 : INT_MAX;
    forEachLaneIn(lanes, [&](uint32_t lane) {
      windows[window] = std::min(windows[window], pattern.offsets[lane]);
    });
    forEachLaneIn(lanes, [&](uint32_t lane) {
      const uint32_t place = pattern.offsets[lane] - windows[window];
      fits &= place + pattern.bytes <= 16;
      shuffles[lane] = ((place * 0x01010101 + 0x03020100) & loaded) | (zeros & ~loaded);
    });
  }
  return fits;
}

template <uint32_t lanes>
void LoadPlan::loadWindows(const LoadPlan &plan, const std::byte *start, Lanes *words) {
  Lanes &target = *words;
#ifdef __AVX2__
  auto windowOf = [&](size_t lane) {
    return reinterpret_cast<const __m128i_u *>(start + plan.windows[lane / 4]);
  };
#pragma clang loop unroll(full)
  for (size_t lane = 0; lane < lanes; lane += 8) {
    *reinterpret_cast<__m256i *>(&target[lane]) =
        _mm256_shuffle_epi8(_mm256_loadu2_m128i(windowOf(lane + 4), windowOf(lane)),
                            *reinterpret_cast<const __m256i *>(&plan.shuffles[lane]));
  }
#else
  for (size_t lane = 0; lane < lanes; ++lane) {
    auto bytes = std::bit_cast<std::array<int8_t, 4>>(plan.shuffles[lane]);
    for (int8_t &byte : bytes)
      byte = byte < 0 ? 0 : static_cast<int8_t>(start[plan.windows[lane / 4] + byte]);
    target[lane] = std::bit_cast<uint32_t>(bytes);
  }
#endif
}

template <uint32_t lanes>
void LoadPlan::loadSomeWindows(const LoadPlan &plan, const std::byte *start, Lanes *words) {
  Lanes values{};
  loadWindows<lanes>(plan, start, &values);
  copyLanes(plan.pattern.lanes | plan.pattern.zeroed, values, *words);
}

/// The lanes load whole words, since narrower loads would have been planned as windows.
template <uint32_t lanes, size_t count>
void LoadPlan::loadQuads(const LoadPlan &plan, const std::byte *start, Lanes *words) {
  const int32_t *offsets = plan.pattern.offsets.data();
  using detail::FourWords;
  for (size_t lane = 0; lane < lanes; lane += 8) {
    std::array<FourWords, 2> quads;
    std::memcpy(quads.data(), start + offsets[lane], sizeof(FourWords));
    std::memcpy(&quads[1], start + offsets[lane + 4], sizeof(FourWords));
    auto store = [&]<size_t word> {
      const auto spread = __builtin_shufflevector(quads[0], quads[1], word, word, word, word,
                                                  4 + word, 4 + word, 4 + word, 4 + word);
      std::memcpy(&words[word][lane], &spread, sizeof spread);
    };
    [&]<size_t... word>(std::index_sequence<word...>) {
      (store.template operator()<word>(), ...);
    }(std::make_index_sequence<count>());
  }
}

template <uint32_t lanes, size_t bytes, uint32_t period>
void LoadPlan::loadRepeats(const LoadPlan &plan, const std::byte *start, Lanes *words) {
  for (size_t first = 0; first < period; first += 8) {
    // These words stay in the host's registers.
    std::array<Lanes, (bytes + 3) / 4> loaded;
    detail::gatherEight<bytes>(start, &plan.pattern.offsets[first], loaded.data(), 0);
#pragma clang loop unroll(full)
    for (size_t word = 0; word < loaded.size(); ++word)
#pragma clang loop unroll(full)
      for (size_t repeat = 0; repeat < lanes; repeat += period)
        std::memcpy(&words[word][first + repeat], loaded[word].data(), 8 * sizeof(uint32_t));
  }
}

void LoadPlan::loadLaneByLane(const LoadPlan &plan, const std::byte *start, Lanes *words) {
  const LanePattern &pattern = plan.pattern;
  gatherLanes(pattern.bytes, pattern.lanes, start, pattern.offsets.data(), words);
  for (uint32_t word = 0; pattern.zeroed != 0 && 4 * word < pattern.bytes; ++word)
    copyLanes(pattern.zeroed, Lanes{}, words[word]);
}

} // namespace tilecheck::emulator
