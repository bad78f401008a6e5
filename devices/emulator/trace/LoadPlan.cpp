#include "devices/emulator/trace/LoadPlan.h"

#include "devices/emulator/isa/LaneTransfers.h"

#include <algorithm>
#include <bit>
#include <climits>

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace tilecheck::emulator {
namespace {

template <size_t count>
void loadQuads(uint32_t lanes, const std::byte *start, const int32_t *offsets, Lanes *words) {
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

} // namespace

LoadPlan::LoadPlan(const LanePattern &pattern, uint32_t waveLanes) : waveLanes(waveLanes) {
  const uint64_t allLanes = ~uint64_t{0} >> (64 - waveLanes);
  writesAllLanes = (pattern.lanes | pattern.zeroed) == allLanes;
  auto allEqual = [&](auto otherLane) {
    for (uint32_t lane = 0; lane < waveLanes; ++lane)
      if (pattern.offsets[lane] != pattern.offsets[otherLane(lane)])
        return false;
    return true;
  };
  while (!allEqual([&](uint32_t lane) { return lane % period; }))
    period *= 2;
  if (pattern.lanes == allLanes)
    stride = pattern.offsets[1];
  for (uint32_t lane = 0; lane < waveLanes; ++lane)
    if (pattern.offsets[lane] != int64_t{pattern.offsets[1]} * lane)
      stride.reset();
  if (planWindows(pattern))
    method = Method::Windows;
  else if (pattern.lanes == allLanes && allEqual([](uint32_t lane) { return lane / 4 * 4; }))
    method = Method::Quads;
  else if (pattern.lanes == allLanes && period < waveLanes)
    method = Method::Repeats;
}

bool LoadPlan::planWindows(const LanePattern &pattern) {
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

void LoadPlan::loadWindows(const std::byte *start, Lanes &target) const {
  const uint32_t lanes = waveLanes;
#ifdef __AVX2__
  auto windowOf = [&](size_t lane) {
    return reinterpret_cast<const __m128i_u *>(start + windows[lane / 4]);
  };
  for (size_t first = 0; first < lanes; first += 32)
#pragma clang loop unroll(full)
    for (size_t step = 0; step < 32; step += 8) {
      const size_t lane = first + step;
      *reinterpret_cast<__m256i *>(&target[lane]) =
          _mm256_shuffle_epi8(_mm256_loadu2_m128i(windowOf(lane + 4), windowOf(lane)),
                              *reinterpret_cast<const __m256i *>(&shuffles[lane]));
    }
#else
  for (size_t lane = 0; lane < lanes; ++lane) {
    auto bytes = std::bit_cast<std::array<int8_t, 4>>(shuffles[lane]);
    for (int8_t &byte : bytes)
      byte = byte < 0 ? 0 : static_cast<int8_t>(start[windows[lane / 4] + byte]);
    target[lane] = std::bit_cast<uint32_t>(bytes);
  }
#endif
}

void LoadPlan::load(const LanePattern &pattern, const std::byte *start, Lanes *words) const {
  const uint32_t count = (pattern.bytes + 3) / 4;
  switch (method) {
  case Method::Windows: {
    Lanes values{};
    loadWindows(start, values);
    copyLanes(pattern.lanes | pattern.zeroed, values, *words);
    return;
  }
  case Method::Quads:
    // One word for each lane would have been loaded as windows.
    withSize(pattern.bytes, [&]<size_t bytes> {
      loadQuads<(bytes + 3) / 4>(waveLanes, start, pattern.offsets.data(), words);
    });
    return;
  case Method::Repeats:
    gatherLanes(pattern.bytes, ~uint64_t{0} >> (64 - period), start, pattern.offsets.data(), words);
    for (Lanes &word : std::span(words, count))
      for (uint32_t lane = period, mask = period - 1; lane < waveLanes; lane += 8)
        std::memcpy(&word[lane], &word[lane & mask], 8 * sizeof(uint32_t));
    return;
  case Method::LaneByLane:
    gatherLanes(pattern.bytes, pattern.lanes, start, pattern.offsets.data(), words);
    for (uint32_t word = 0; pattern.zeroed != 0 && word < count; ++word)
      copyLanes(pattern.zeroed, Lanes{}, words[word]);
    return;
  }
}

} // namespace tilecheck::emulator
