// The fastest way to load a pattern of addresses, worked out once for all the loads that have it.
#pragma once

#include "devices/emulator/isa/Registers.h"

#include <optional>

namespace tilecheck::emulator {

/// Where the lanes of an access go, relative to its first lane. Most accesses share a few patterns.
struct LanePattern {
  /// 0 for a lane that accesses nothing, so that every lane may be read.
  std::array<int32_t, maxLanes> offsets;
  uint64_t lanes;
  /// The other lanes that a load writes, with zeros.
  uint64_t zeroed;
  /// How many bytes each lane accesses. The type leaves no padding, so patterns compare as bytes.
  uint64_t bytes;

  bool operator==(const LanePattern &) const = default;
};

class LoadPlan {
public:
  LoadPlan(const LanePattern &pattern, uint32_t waveLanes);

  /// Writes the pattern's `lanes` and `zeroed`.
  void load(const std::byte *start, Lanes *words) const { method(*this, start, words); }

  /// The distance from each lane's address to the next one's, if all lanes load and it is constant.
  std::optional<int32_t> stride;

private:
  using Method = void (*)(const LoadPlan &, const std::byte *start, Lanes *words);

  template <uint32_t lanes>
  Method chooseMethod();
  /// Returns whether `loadWindows` applies.
  bool planWindows();

  /// Every four lanes read at most a word each, from within 16 bytes. Those bytes are loaded, and
  /// shuffled into place.
  template <uint32_t lanes>
  static void loadWindows(const LoadPlan &plan, const std::byte *start, Lanes *words);
  template <uint32_t lanes>
  static void loadSomeWindows(const LoadPlan &plan, const std::byte *start, Lanes *words);
  /// Every four lanes read the same bytes.
  template <uint32_t lanes, size_t count>
  static void loadQuads(const LoadPlan &plan, const std::byte *start, Lanes *words);
  /// All lanes load, and those from `period` on repeat the ones before.
  template <uint32_t lanes, size_t bytes, uint32_t period>
  static void loadRepeats(const LoadPlan &plan, const std::byte *start, Lanes *words);
  static void loadLaneByLane(const LoadPlan &plan, const std::byte *start, Lanes *words);

  Method method;
  std::array<int32_t, maxLanes / 4> windows{};
  /// For each byte of each lane, its place in the window. The top bit stands for a zero.
  Lanes shuffles{};
  LanePattern pattern;
};

} // namespace tilecheck::emulator
