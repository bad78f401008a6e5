#include "oracle/LoopSpace.h"

#include <algorithm>

namespace tilecheck::oracle {

Box wholeBox(const Problem &problem) {
  Box box;
  for (const Loop &loop : problem.loops)
    box.push_back({0, loop.size});
  return box;
}

int64_t LoopSpace::size() const {
  int64_t points = 1;
  for (int loop : loops)
    points *= box[loop].count;
  return points;
}

int64_t LoopSpace::weightedAt(std::span<const int64_t> weights, int64_t point) const {
  int64_t sum = 0;
  for (size_t axis = loops.size(); axis-- > 0; point /= box[loops[axis]].count)
    sum += (box[loops[axis]].first + point % box[loops[axis]].count) * weights[loops[axis]];
  return sum;
}

std::vector<int64_t> LoopSpace::weighted(std::span<const int64_t> weights, int64_t first,
                                         int64_t count) const {
  std::vector<int64_t> point(loops.size());
  int64_t sum = weightedAt(weights, first);
  for (size_t axis = loops.size(); axis-- > 0; first /= box[loops[axis]].count)
    point[axis] = first % box[loops[axis]].count;
  std::vector<int64_t> sums(count);
  if (loops.empty())
    return sums;
  const int64_t step = weights[loops.back()];
  for (int64_t done = 0; done < count;) {
    // To the end of the innermost loop.
    const int64_t length = std::min(count - done, box[loops.back()].count - point.back());
    for (int64_t index = 0; index < length; ++index)
      sums[done + index] = sum + index * step;
    done += length;
    sum += (length - 1) * step;
    point.back() += length - 1;
    for (size_t axis = loops.size(); axis-- > 0;) {
      sum += weights[loops[axis]];
      if (++point[axis] < box[loops[axis]].count)
        break;
      sum -= point[axis] * weights[loops[axis]];
      point[axis] = 0;
    }
  }
  return sums;
}

std::vector<int64_t> coefficientsOf(const Problem &problem, const Dimension &dimension) {
  std::vector<int64_t> coefficients(problem.loops.size());
  for (const IndexTerm &term : dimension.terms)
    coefficients[term.loop] = term.coefficient;
  return coefficients;
}

std::vector<int64_t> loopStrides(const Problem &problem, const Operand &operand) {
  std::vector<int64_t> perLoop(problem.loops.size());
  const Shape strides = rowMajorStrides(operand.shape());
  for (size_t dim = 0; dim < strides.size(); ++dim)
    if (problem.isPlain(operand.dimensions[dim]))
      perLoop[operand.dimensions[dim].terms[0].loop] += strides[dim];
  return perLoop;
}

} // namespace tilecheck::oracle
