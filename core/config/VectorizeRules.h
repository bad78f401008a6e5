// The tilings of `spirv-vectorize`. Its configs do not list every loop. `workgroup` and `thread`
// are [M, N, K] for a matmul, [1, M, N, K] for a batch of them, and [0, OH, OW, OC] for a
// convolution, whose images, windows and input channels are left to the lowering. Tiles must divide
// their loops.
#pragma once

#include "core/config/Paths.h"

namespace tilecheck {

enum class VectorizedKind : uint8_t { Matmul, Convolution, Depthwise };

struct VectorizedShape {
  VectorizedKind kind;
  /// The problem's loop behind each entry of the lists.
  std::vector<int> loops;
  /// Of the first of four entries, or else 1.
  int64_t batch;
  /// Of the last three.
  std::array<int64_t, 3> sizes;
  /// A convolution's input channel loop, or -1.
  int channel = -1;
};

std::variant<VectorizedShape, Decline> matchVectorized(const Problem &problem);

/// The last three entries of `workgroup`, and the threads along x, y and z.
struct VectorizedTiling {
  std::array<int64_t, 3> tile, threads;
};

std::optional<VectorizedTiling> adrenoTiling(const VectorizedShape &shape);
std::optional<VectorizedTiling> maliTiling(const VectorizedShape &shape, ElementType input);

/// Sets the lists and the workgroup size.
void applyTiling(const VectorizedShape &shape, const VectorizedTiling &tiling, Config &config);

/// The same config with an entry for each loop in each list, as the lowering takes it. Those of
/// other paths are so already. `config` must have lists of the right length.
Config withEveryLoop(const Problem &problem, Config config);

} // namespace tilecheck
