#include "oracle/TermwiseSums.h"

#include "core/problem/Arithmetic.h"
#include "oracle/Block.h"

namespace tilecheck::oracle {
namespace {

constexpr int64_t valuesInBlock = 8192;

/// Adds the products that involve a NaN or an infinity, then zeroes those entries. The blocks'
/// first column is for the sum at `first`.
void accumulateSpecials(std::array<Block, 2> &blocks, int64_t first, Sums &sums) {
  for (size_t side = 0; side < 2; ++side) {
    Block &other = blocks[1 - side];
    for (const auto [term, point, value] : blocks[side].specials)
      if (other.view.isPadding(term, point))
        sums.nanIfPaddingCounts[first + point] = sums.hasSkippedSpecials = true;
      else
        sums.values[first + point] += value * other.at(term, point);
  }
  for (Block &block : blocks)
    block.zeroSpecials();
}

} // namespace

Sums sumTermByTerm(const Problem &problem, const Box &box, const Inputs &inputs, bool withBounds) {
  const MatrixAxes axes{.batches{box, [](int) { return false; }},
                        .rows{box, [&](int loop) { return problem.isReduction(loop); }},
                        .columns{box, [&](int loop) { return !problem.isReduction(loop); }}};
  std::array blocks{Block(problem, inputs, 0, axes), Block(problem, inputs, 1, axes)};
  const int64_t terms = axes.rows.size();
  Sums sums(axes.columns.size(), withBounds);
  forEachRange(axes.columns.size(), ceilDiv(valuesInBlock, terms), [&](Range points) {
    for (size_t side = 0; side < 2; ++side) {
      blocks[side].gather(0, {0, terms}, points, /*mayBeColumnMajor=*/false);
      blocks[side].summarise(sums.inputs[side]);
    }
    accumulateSpecials(blocks, points.first, sums);
    auto accumulate = [&](Values &allTotals, auto add) {
      double *__restrict totals = &allTotals[points.first];
      for (int64_t term = 0; term < terms; ++term) {
        const double *lhs = &blocks[0].at(term, 0);
        const double *rhs = &blocks[1].at(term, 0);
        for (int64_t point = 0; point < points.count; ++point)
          totals[point] = add(totals[point], lhs[point], rhs[point]);
      }
    };
    accumulate(sums.values, [](double sum, double a, double b) { return std::fma(a, b, sum); });
    if (!withBounds)
      return;
    accumulate(sums.magnitudes,
               [](double sum, double a, double b) { return sum + std::abs(a * b); });
    accumulate(sums.termCounts,
               [](double sum, double a, double b) { return sum + (a != 0 && b != 0 ? 1.0 : 0.0); });
  });
  return sums;
}

} // namespace tilecheck::oracle
