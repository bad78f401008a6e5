// Iteration spaces over a subset of a problem's loops, and the mapping from their points to operand
// elements.
#pragma once

#include "core/problem/Problem.h"

namespace tilecheck::oracle {

/// One tensor's elements, in row-major order. `double` holds every value of every type.
using Values = std::vector<double>;

struct Range {
  int64_t first, count;
};

/// Cuts [0, size) into ranges of at most `length`.
template <typename Body>
void forEachRange(int64_t size, int64_t length, Body body) {
  for (int64_t first = 0; first < size; first += length)
    body(Range{first, std::min(length, size - first)});
}

/// A rectangular part of the iteration space: one range for each of a problem's loops.
using Box = std::vector<Range>;

Box wholeBox(const Problem &problem);

/// A box restricted to the loops that `includes` selects. Points are numbered in row-major order.
class LoopSpace {
public:
  template <typename Predicate>
  LoopSpace(Box given, Predicate includes) : box(std::move(given)) {
    for (int loop = 0; loop < std::ssize(box); ++loop)
      if (includes(loop))
        loops.push_back(loop);
  }

  int64_t size() const;

  /// Σ weights[loop] · (the point's coordinate along loop).
  int64_t weightedAt(std::span<const int64_t> weights, int64_t point) const;
  /// `weightedAt` for `count` consecutive points, starting at `first`.
  std::vector<int64_t> weighted(std::span<const int64_t> weights, int64_t first,
                                int64_t count) const;
  std::vector<int64_t> weighted(std::span<const int64_t> weights) const {
    return weighted(weights, 0, size());
  }

private:
  Box box;
  std::vector<int> loops;
};

/// For each loop, its coefficient in the index of `dimension`.
std::vector<int64_t> coefficientsOf(const Problem &problem, const Dimension &dimension);

/// For each loop, the operand's stride in elements. Only dimensions indexed by a single plain loop
/// contribute.
std::vector<int64_t> loopStrides(const Problem &problem, const Operand &operand);

/// The position along `dimension` that `index` reads, or -1 for padding. `index` includes the
/// offset.
inline int64_t elementAt(const Dimension &dimension, int64_t index) {
  if (dimension.zeroInsertion != 1)
    index = index % dimension.zeroInsertion == 0 ? index / dimension.zeroInsertion : -1;
  return index >= 0 && index < dimension.extent ? index : -1;
}

} // namespace tilecheck::oracle
