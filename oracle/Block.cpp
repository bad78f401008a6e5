#include "oracle/Block.h"

#include <algorithm>
#include <bit>

namespace tilecheck::oracle {
namespace {

/// Gathering about this many values at a time keeps their indices in the first cache.
constexpr int64_t valuesAtOnce = 512;
/// A block with at most one non-zero per this many entries is faster to multiply term by term.
constexpr int64_t sparseRatio = 32;

/// Calls `visit(index)` for each value whose magnitude, as bits, is at least `least`, until that
/// returns false. Such values should be rare.
template <typename Visit>
bool forEachAtLeast(std::span<const double> values, double least, Visit visit) {
  constexpr int64_t group = 8;
  auto isFound = [&, limit = std::bit_cast<int64_t>(least)](int64_t index) {
    return std::bit_cast<int64_t>(std::abs(values[index])) >= limit;
  };
  for (int64_t first = 0; first < std::ssize(values); first += group) {
    uint32_t found = 0;
    if (first + group <= std::ssize(values)) [[likely]]
      for (int64_t index = 0; index < group; ++index)
        found |= uint32_t{isFound(first + index)} << index;
    else
      for (int64_t index = first; index < std::ssize(values); ++index)
        found |= uint32_t{isFound(index)} << (index - first);
    for (; found != 0; found &= found - 1)
      if (!visit(first + std::countr_zero(found)))
        return false;
  }
  return true;
}

} // namespace

Block::Block(const Problem &problem, const Inputs &inputs, size_t side, const MatrixAxes &axes)
    : view(problem, axes, side == 0 ? problem.lhs : problem.rhs), data(inputs[side]),
      scaleData(inputs[problem.scales ? problem.inputIndex(scalesOfSide(side)) : side]),
      held(problem.scales ? nullptr : data.target<HeldInput>()) {
  if (problem.scales)
    scaleView.emplace(problem, axes, side == 0 ? problem.scales->lhs : problem.scales->rhs);
}

void Block::gather(int64_t batch, Range rowRange, Range columnRange, bool mayBeColumnMajor) {
  view.moveTo(batch, rowRange, columnRange);
  if (scaleView)
    scaleView->moveTo(batch, rowRange, columnRange);
  rows = rowRange.count;
  columns = columnRange.count;
  isColumnMajor = mayBeColumnMajor && view.isColumnMajor();
  values.resize(rows * columns);
  if (held && view.copyRuns(held->values(), isColumnMajor, values.data()))
    return;
  const int64_t length = isColumnMajor ? rows : columns;
  const auto locate = isColumnMajor ? &MatrixView::locateColumns : &MatrixView::locate;
  forEachRange(rows * columns / length, std::max<int64_t>(valuesAtOnce / length, 1),
               [&](Range lines) {
                 const std::span some =
                     std::span(values).subspan(lines.first * length, lines.count * length);
                 data((view.*locate)(lines), some);
                 if (!scaleView)
                   return;
                 scales.resize(some.size());
                 scaleData((*scaleView.*locate)(lines), scales);
                 std::ranges::transform(some, scales, some.begin(), std::multiplies<>());
               });
}

Block::Entry Block::entryAt(int64_t index) const {
  return isColumnMajor ? Entry{index % rows, index / rows, values[index]}
                       : Entry{index / columns, index % columns, values[index]};
}

void Block::summarise(Summary &summary) {
  bool isFinite = true;
  if (held && held->summary) {
    summary = *held->summary;
    isFinite = held->isFinite;
  } else {
    forEachRange(std::ssize(values), valuesAtOnce, [&](Range some) {
      isFinite &= summary.addFinite(std::span(values).subspan(some.first, some.count));
    });
  }
  specials.clear();
  if (!isFinite)
    forEachAtLeast(values, INFINITY, [&](int64_t index) {
      specials.push_back(entryAt(index));
      return true;
    });
}

void Block::zeroSpecials() {
  for (const Entry &special : specials)
    at(special.row, special.column) = 0;
}

bool Block::findIfSparse() {
  nonZeros.clear();
  // Most dense blocks show in their first values, which are quicker to count than to list.
  const int64_t limit = std::ssize(values) / sparseRatio;
  const std::span start = std::span(values).first(std::min<size_t>(2 * limit + 1, values.size()));
  if (std::ssize(start) - std::ranges::count(start, 0.0) > limit)
    return false;
  return forEachAtLeast(values, std::numeric_limits<double>::denorm_min(), [&](int64_t index) {
    nonZeros.push_back(entryAt(index));
    return std::ssize(nonZeros) <= limit;
  });
}

} // namespace tilecheck::oracle
