// Views an input as a batch of matrices, and finds the element that each entry reads.
#pragma once

#include "oracle/LoopSpace.h"

namespace tilecheck::oracle {

/// The loops that run along each axis of the view.
struct MatrixAxes {
  LoopSpace batches, rows, columns;
};

class MatrixView {
public:
  /// `stored` is the input itself, or its scales. `axes` must outlive this object.
  MatrixView(const Problem &problem, const MatrixAxes &axes, const Operand &stored);

  void moveTo(int64_t batch, Range rowRange, Range columnRange);
  /// Returns the element index of each entry in some rows of the block selected by `moveTo`, or -1
  /// for padding.
  std::span<const int64_t> locate(Range someRows);
  /// The same for some columns, column by column.
  std::span<const int64_t> locateColumns(Range someColumns);
  /// Whether the block's rows are closer together in memory than its columns are.
  bool isColumnMajor() const;
  bool isPadding(int64_t row, int64_t column) const;
  /// Copies the block from the input's values in `from`, row by row or column by column. Returns
  /// false, and does nothing, unless those lines consist of long runs of consecutive elements.
  bool copyRuns(const double *from, bool byColumns, double *to);

private:
  /// A sum of multiples of loops, at each row and column of the block.
  struct Index {
    std::vector<int64_t> weights;
    int64_t offset = 0;
    std::vector<int64_t> down, across;
    /// The entries of `down` or `across` at which `runs` begin.
    std::vector<int64_t> atRuns;
  };

  /// A dimension that needs a bounds check, because its index may fall in padding.
  struct Checked {
    const Dimension *dimension;
    int64_t stride;
    Index index;
  };

  using Axis = std::vector<int64_t> Index::*;
  std::span<const int64_t> locateLines(Range lines, Axis outer, Axis inner);

  void findRuns(Axis inner);

  const MatrixAxes &axes;
  /// The combined element offset of all dimensions that need no bounds check.
  Index linear;
  std::vector<Checked> checked;
  std::vector<int64_t> elements;
  /// The parts of a line whose elements are consecutive, or else all padding.
  std::vector<Range> runs;
};

} // namespace tilecheck::oracle
