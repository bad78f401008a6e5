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
  void load(const LanePattern &pattern, const std::byte *start, Lanes *words) const;

  /// Whether `loadWindows` does all that `load` does.
  bool isOnlyWindows() const { return method == Method::Windows && writesAllLanes; }
  void loadWindows(const std::byte *start, Lanes &target) const;
  /// The distance from each lane's address to the next one's, if all lanes load and it is constant.
  std::optional<int32_t> stride;

private:
  enum class Method : uint8_t {
    /// Every four lanes read at most a word each, from within 16 bytes. Those bytes are loaded, and
    /// shuffled into place.
    Windows,
    /// Every four lanes read the same bytes.
    Quads,
    /// The lanes from `period` on repeat the ones before.
    Repeats,
    LaneByLane
  };

  /// Returns whether `Method::Windows` applies.
  bool planWindows(const LanePattern &pattern);

  Method method = Method::LaneByLane;
  bool writesAllLanes;
  uint32_t waveLanes, period = 8;
  std::array<int32_t, maxLanes / 4> windows{};
  /// For each byte of each lane, its place in the window. The top bit stands for a zero.
  Lanes shuffles{};
};

} // namespace tilecheck::emulator
