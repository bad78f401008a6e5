// A block of the lhs or the rhs, seen as a batch of matrices and gathered into an array, with its
// block scales applied.
#pragma once

#include "oracle/HeldInput.h"
#include "oracle/MatrixView.h"

namespace tilecheck::oracle {

class Block {
public:
  struct Entry {
    int64_t row, column;
    double value;
  };

  /// `side` is 0 for the lhs and 1 for the rhs. If the input is held, `axes` must cover the whole
  /// problem.
  Block(const Problem &problem, const Inputs &inputs, size_t side, const MatrixAxes &axes);

  /// If `mayBeColumnMajor`, the block is stored in whichever order the input has in memory.
  void gather(int64_t batch, Range rowRange, Range columnRange, bool mayBeColumnMajor);
  /// Adds the block's finite values to `summary`, and lists the others in `specials`.
  void summarise(Summary &summary);
  void zeroSpecials();
  /// Returns whether the block is sparse, and if so leaves its entries in `nonZeros`. Stops early
  /// on a dense block.
  bool findIfSparse();

  double &at(int64_t row, int64_t column) {
    return values[isColumnMajor ? column * rows + row : row * columns + column];
  }

  MatrixView view;
  int64_t rows = 0, columns = 0;
  bool isColumnMajor = false;
  Values values;
  /// `specials` are the NaNs and infinities.
  std::vector<Entry> specials, nonZeros;

private:
  Entry entryAt(int64_t index) const;

  const InputData &data, &scaleData;
  const HeldInput *held;
  std::optional<MatrixView> scaleView;
  Values scales;
};

} // namespace tilecheck::oracle
