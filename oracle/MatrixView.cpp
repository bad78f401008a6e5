#include "oracle/MatrixView.h"

#include <algorithm>
#include <functional>

namespace tilecheck::oracle {

MatrixView::MatrixView(const Problem &problem, const MatrixAxes &axes, const Operand &stored)
    : axes(axes), linear{loopStrides(problem, stored)} {
  const Shape strides = rowMajorStrides(stored.shape());
  for (size_t dim = 0; dim < strides.size(); ++dim) {
    const Dimension &dimension = stored.dimensions[dim];
    if (problem.isPlain(dimension))
      continue;
    const auto [low, high] = problem.indexRange(dimension);
    if (low < 0 || high >= dimension.extent || dimension.zeroInsertion > 1) {
      checked.push_back(
          {&dimension, strides[dim], {coefficientsOf(problem, dimension), dimension.offset}});
      continue;
    }
    linear.offset += dimension.offset * strides[dim];
    // A loop of size 1 is skipped: its coefficient may be large enough to overflow here.
    for (const IndexTerm &term : dimension.terms)
      if (problem.loops[term.loop].size > 1)
        linear.weights[term.loop] += term.coefficient * strides[dim];
  }
}

void MatrixView::moveTo(int64_t batch, Range rowRange, Range columnRange) {
  auto evaluate = [&](Index &index) {
    index.across = axes.columns.weighted(index.weights, columnRange.first, columnRange.count);
    index.down = axes.rows.weighted(index.weights, rowRange.first, rowRange.count);
    const int64_t base = index.offset + axes.batches.weightedAt(index.weights, batch);
    for (int64_t &each : index.down)
      each += base;
  };
  evaluate(linear);
  for (Checked &each : checked)
    evaluate(each.index);
}

bool MatrixView::isColumnMajor() const {
  auto strideAlong = [&](Axis axis) {
    auto stepOf = [&](const Index &index) { return (index.*axis)[1] - (index.*axis)[0]; };
    int64_t stride = stepOf(linear);
    for (const Checked &each : checked)
      stride += stepOf(each.index) * each.stride;
    return std::abs(stride);
  };
  return linear.down.size() > 1 && linear.across.size() > 1 &&
         strideAlong(&Index::down) < strideAlong(&Index::across);
}

bool MatrixView::isPadding(int64_t row, int64_t column) const {
  return std::ranges::any_of(checked, [&](const Checked &each) {
    return elementAt(*each.dimension, each.index.down[row] + each.index.across[column]) < 0;
  });
}

void MatrixView::findRuns(Axis inner) {
  const std::span<const int64_t> offsets = linear.*inner;
  // A non-zero entry says that a run begins at the next place.
  elements.resize(offsets.size());
  auto markBreaks = [&, breaks = elements.data()](const Index &index, int64_t step, bool isFirst) {
    const int64_t *values = (index.*inner).data();
    for (size_t place = 0; place + 1 < offsets.size(); ++place)
      breaks[place] = (isFirst ? 0 : breaks[place]) | (values[place + 1] - values[place] - step);
  };
  markBreaks(linear, 1, true);
  for (const Checked &each : checked)
    markBreaks(each.index, 0, false);
  elements.back() = 1;
  runs.clear();
  for (auto first = elements.begin(); first != elements.end();) {
    const auto end = std::find_if(first, elements.end(), std::identity()) + 1;
    runs.push_back({first - elements.begin(), end - first});
    first = end;
  }
}

bool MatrixView::copyRuns(const double *from, bool byColumns, double *to) {
  constexpr size_t minMeanLength = 6;
  const Axis outer = byColumns ? &Index::across : &Index::down;
  const Axis inner = byColumns ? &Index::down : &Index::across;
  findRuns(inner);
  if (runs.size() * minMeanLength > (linear.*inner).size())
    return false;
  auto keepStarts = [&](Index &index) {
    index.atRuns.clear();
    for (const Range run : runs)
      index.atRuns.push_back((index.*inner)[run.first]);
  };
  keepStarts(linear);
  for (Checked &each : checked)
    keepStarts(each.index);
  const int64_t lines = std::ssize(linear.*outer);
  const int64_t *start = locateLines({0, lines}, outer, &Index::atRuns).data();
  for (int64_t line = 0; line < lines; ++line)
    for (const Range run : runs) {
      to = *start < 0 ? std::fill_n(to, run.count, 0) : std::copy_n(from + *start, run.count, to);
      ++start;
    }
  return true;
}

std::span<const int64_t> MatrixView::locate(Range someRows) {
  return locateLines(someRows, &Index::down, &Index::across);
}

std::span<const int64_t> MatrixView::locateColumns(Range someColumns) {
  return locateLines(someColumns, &Index::across, &Index::down);
}

std::span<const int64_t> MatrixView::locateLines(Range lines, Axis outer, Axis inner) {
  elements.resize(lines.count * (linear.*inner).size());
  auto update = [&](const Index &index, auto change) {
    int64_t *__restrict element = elements.data();
    const std::span<const int64_t> offsets = index.*inner;
    for (const int64_t start : std::span(index.*outer).subspan(lines.first, lines.count))
    // Lines may be short, as in a depthwise convolution, and would miss a longer vector loop.
#pragma clang loop interleave_count(1)
      for (const int64_t offset : offsets) {
        *element = change(*element, start + offset);
        ++element;
      }
  };
  update(linear, [](int64_t, int64_t index) { return index; });
  for (const Checked &each : checked) {
    const int64_t extent = each.dimension->extent;
    const int64_t stride = each.stride;
    if (each.dimension->zeroInsertion > 1)
      update(each.index, [&](int64_t element, int64_t index) {
        const int64_t position = elementAt(*each.dimension, index);
        return position < 0 || element < 0 ? -1 : element + position * stride;
      });
    else
      update(each.index, [=](int64_t element, int64_t index) {
        return index < 0 || index >= extent || element < 0 ? -1 : element + index * stride;
      });
  }
  return elements;
}

} // namespace tilecheck::oracle
