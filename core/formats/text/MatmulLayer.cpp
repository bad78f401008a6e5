#include "core/formats/text/MatmulLayer.h"

#include "core/support/Errors.h"

#include <fmt/core.h>

namespace tilecheck {
namespace {

LoopsByDimension inOrder(const LoopsByDimension &logical, const DimensionOrder &order) {
  LoopsByDimension stored = logical;
  for (size_t place = 0; place < order.size(); ++place)
    stored[place] = logical[order[place]];
  return stored;
}

int addLoop(Problem &problem, const std::string &name, OuterExtent extent) {
  problem.loops.push_back({name, extent.size, extent.dynamic});
  return problem.loopCount() - 1;
}

/// The extent `fromEnd` places before the end, or a 1 to broadcast.
OuterExtent extentFromEnd(const Extents &shape, size_t fromEnd) {
  return fromEnd <= shape.size() ? shape[shape.size() - fromEnd] : OuterExtent{};
}

OuterExtent broadcast(OuterExtent a, OuterExtent b) {
  if (a.size != b.size && a.size != 1 && b.size != 1)
    throw InputError(fmt::format("the batches {} and {} differ, and neither is 1", a.size, b.size));
  if (a.size == b.size)
    return {a.size, a.dynamic || b.dynamic};
  return a.size == 1 ? b : a;
}

void addBatch(LoopsByDimension &loops, const Extents &shape, size_t fromEnd, int loop,
              OuterExtent whole) {
  if (fromEnd > shape.size())
    return;
  const OuterExtent own = extentFromEnd(shape, fromEnd);
  const bool isBroadcast = own.size == 1 && own != whole;
  loops.push_back(isBroadcast ? std::vector<int>{} : std::vector{loop});
}

} // namespace

Layer lowerMatmul(const MatmulLayer &matmul) {
  const size_t rank = std::max(matmul.lhs.size(), matmul.rhs.size());
  if (matmul.lhs.empty() || matmul.rhs.empty())
    throw InputError("an input of a matmul has no dimensions");
  if (rank >= maxLoops)
    throw InputError(fmt::format("there are {} loops, past the limit of {}", rank + 1, maxLoops));
  Layer layer;
  Problem &problem = layer.problem;
  LoopsByDimension lhs;
  LoopsByDimension rhs;
  for (size_t fromEnd = rank; fromEnd > 2; --fromEnd) {
    const OuterExtent whole =
        broadcast(extentFromEnd(matmul.lhs, fromEnd), extentFromEnd(matmul.rhs, fromEnd));
    const int loop = addLoop(problem, rank == 3 ? "b" : fmt::format("b{}", rank - fromEnd), whole);
    addBatch(lhs, matmul.lhs, fromEnd, loop, whole);
    addBatch(rhs, matmul.rhs, fromEnd, loop, whole);
  }
  const bool hasRows = matmul.lhs.size() > 1;
  const bool hasColumns = matmul.rhs.size() > 1;
  if (hasRows)
    lhs.push_back({addLoop(problem, "m", extentFromEnd(matmul.lhs, 2))});
  if (hasColumns)
    addLoop(problem, "n", matmul.rhs.back());
  for (int loop = 0; loop < problem.loopCount(); ++loop)
    layer.resultLoops.push_back({loop});

  const OuterExtent lhsDepth = matmul.lhs.back();
  const OuterExtent rhsDepth = extentFromEnd(matmul.rhs, hasColumns ? 2 : 1);
  if (lhsDepth.size != rhsDepth.size)
    throw InputError(fmt::format("K is {} in the first input and {} in the second", lhsDepth.size,
                                 rhsDepth.size));
  const int k = addLoop(problem, "k", {lhsDepth.size, lhsDepth.dynamic || rhsDepth.dynamic});
  lhs.push_back({k});
  rhs.push_back({k});
  if (hasColumns)
    rhs.push_back({k - 1});

  problem.lhs = plainOperand(problem, inOrder(lhs, matmul.lhsOrder));
  problem.rhs = plainOperand(problem, inOrder(rhs, matmul.rhsOrder));
  setResult(problem, inOrder(layer.resultLoops, matmul.resultOrder));
  return layer;
}

} // namespace tilecheck
