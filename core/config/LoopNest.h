// A problem's loops as a config sees them: perhaps merged, and each with its role in the product.
#pragma once

#include "core/config/Config.h"
#include "core/problem/Problem.h"

namespace tilecheck {

enum class LoopRole : uint8_t {
  /// Parallel loops that index both inputs, the left one, the right one, or neither.
  Batch,
  M,
  N,
  Broadcast,
  /// Reductions that index both inputs, or only one.
  K,
  LoneReduction,
  /// Reductions of both inputs that an intrinsic never runs along: a direct convolution's windows.
  Window,
  /// The elements that share a scale. An intrinsic takes them whole, with some of the inner K.
  ScaleBlock,
};

struct NestLoop {
  LoopRole role;
  int64_t size;
  bool dynamic;

  bool isReduction() const { return role >= LoopRole::K; }
};

using LoopNest = std::vector<NestLoop>;

/// {0}, {1}, …: every loop on its own.
std::vector<std::vector<int>> unmergedLoops(const Problem &problem);

/// Reads only `path`, `loopNest` and `swapInputs`, which must be sound.
LoopNest loopNestOf(const Problem &problem, const Config &config);

/// The positions of the loops with `role`, outermost first.
std::vector<int> loopsWithRole(const LoopNest &nest, LoopRole role);

/// The loops of a nest that an intrinsic runs along; -1 for one that it lacks.
struct IntrinsicLoops {
  int m, n, k;
  /// Along the blocks of a block intrinsic; and within the blocks of a scaled one.
  int batch, scaleBlock;
};

IntrinsicLoops intrinsicLoopsOf(const LoopNest &nest, const Intrinsic &intrinsic);

/// The elements of each loop in one intrinsic; all 1 without one.
TileSizes unitsOf(const LoopNest &nest, const Intrinsic *intrinsic);

/// The longest static reduction that `slices` divides, other than a block of scaled elements; -1
/// for one slice.
std::optional<int> splitLoopOf(const Problem &problem, int64_t slices);

/// The first of `slices` equal parts of the reduction, which is what a config's lists tile.
Problem sliceOf(Problem problem, int64_t slices);

/// Whether each index is at most one loop, forwards or backwards, and no loop comes twice. Padding
/// and zero insertion are allowed: to a compiler they are ops before the contraction.
bool isProjection(const Operand &operand);

inline bool isContraction(const Problem &problem) {
  return isProjection(problem.lhs) && isProjection(problem.rhs);
}

inline bool isImplicitGemm(const Problem &problem, Path path) {
  return path == Path::Igemm || (path == Path::SpirvCoopmat && !isContraction(problem));
}

} // namespace tilecheck
