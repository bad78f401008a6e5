// What a SPIR-V module asks of a device, read from its words, whoever compiled it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <span>

namespace tilecheck::vulkan {

struct MatrixType {
  enum class Use : uint8_t { A, B, Accumulator };

  Use use;
  uint32_t rows, columns;
  bool isFloat;
  uint32_t bits;

  auto operator<=>(const MatrixType &) const = default;
};

struct Needs {
  std::set<uint32_t> capabilities;
  /// The widths of float that must keep NaNs and infinities, and that must round to nearest.
  std::set<uint32_t> keepsSpecials, roundsToNearest;
  std::set<MatrixType> matrices;
  /// The sum over all its shared variables, and the most threads of any entry point.
  uint64_t sharedBytes = 0, threads = 0;

  /// Whether its threads work together in subgroups, whose size then matters.
  bool usesSubgroups() const;
};

/// Throws DeviceStop if `code` is not a sequence of SPIR-V instructions.
Needs needsOf(std::span<const std::byte> code);

} // namespace tilecheck::vulkan
