#include "oracle/Reference.h"

#include "oracle/Block.h"
#include "oracle/TermwiseSums.h"

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <utility>

namespace tilecheck::oracle {
namespace {

/// Tile sizes of the gathered blocks, which bound the reference's memory use.
constexpr int64_t blockRows = 512;
constexpr int64_t blockDepth = 256;
/// A product of a matrix and a vector is faster term by term, if the sums are no longer than this.
constexpr int64_t maxTermsWithoutMatrices = 128;

template <typename Scalar, int order = Eigen::RowMajor>
using Matrix = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, order>;

/// One row for each point of the parallel loops that only this side uses, and one column for each
/// point of the reduction loops. Loops that neither side has count as batches.
MatrixAxes axesOf(const Problem &problem, const Box &box, size_t side) {
  const Operand &own = side == 0 ? problem.lhs : problem.rhs;
  const Operand &other = side == 0 ? problem.rhs : problem.lhs;
  auto parallelWhere = [&](auto holds) {
    return LoopSpace(box, [&](int loop) { return !problem.isReduction(loop) && holds(loop); });
  };
  return {parallelWhere([&](int loop) { return own.uses(loop) == other.uses(loop); }),
          parallelWhere([&](int loop) { return own.uses(loop) && !other.uses(loop); }),
          {box, [&](int loop) { return problem.isReduction(loop); }}};
}

/// Calls `body` with `values` as a matrix that has the shape and order of `block`.
template <typename Scalar, typename Body>
void asMatrix(const Block &block, const Scalar *values, Body body) {
  if (block.isColumnMajor)
    body(Matrix<Scalar, Eigen::ColMajor>::Map(values, block.rows, block.columns));
  else
    body(Matrix<Scalar>::Map(values, block.rows, block.columns));
}

template <typename Scalar>
class Multiplier {
public:
  Multiplier(const Problem &problem, const Box &box, const Inputs &inputs,
             const std::array<MatrixAxes, 2> &axes, bool withBounds)
      : axes(axes), blocks{Block(problem, inputs, 0, axes[0]), Block(problem, inputs, 1, axes[1])},
        withBounds(withBounds), resultStrides(problem.loops.size()),
        sums(axes[0].batches.size() * axes[0].rows.size() * axes[1].rows.size(), withBounds) {
    int64_t size = 1;
    for (int loop = problem.loopCount(); loop-- > 0;)
      if (!problem.isReduction(loop)) {
        resultStrides[loop] = std::exchange(size, size * box[loop].count);
        origin += box[loop].first * resultStrides[loop];
      }
  }

  Sums run() {
    // The batches come innermost because they may be interleaved in memory, as the groups of a
    // convolution are.
    forEachRange(axes[0].rows.size(), blockRows, [&](Range left) {
      forEachRange(axes[1].rows.size(), blockRows, [&](Range right) {
        places = {axes[0].rows.weighted(resultStrides, left.first, left.count),
                  axes[1].rows.weighted(resultStrides, right.first, right.count)};
        for (int64_t batch = 0; batch < axes[0].batches.size(); ++batch)
          multiply(batch, {left, right});
      });
    });
    return std::move(sums);
  }

private:
  void multiply(int64_t batch, std::array<Range, 2> rows) {
    base = axes[0].batches.weightedAt(resultStrides, batch) - origin;
    product.setZero(rows[0].count, rows[1].count);
    if (withBounds) {
      magnitudes.setZero(rows[0].count, rows[1].count);
      counts.setZero(rows[0].count, rows[1].count);
    }
    forEachRange(axes[0].columns.size(), blockDepth, [&](Range columns) {
      for (size_t side = 0; side < 2; ++side)
        blocks[side].gather(batch, rows[side], columns, /*mayBeColumnMajor=*/true);
      if constexpr (std::is_integral_v<Scalar>)
        addConverted(product, [](double value) { return static_cast<int32_t>(value); });
      else
        multiplyFloats();
    });
    addTo(sums.values, product);
    if (withBounds) {
      addTo(sums.magnitudes, magnitudes);
      addTo(sums.termCounts, counts);
    }
  }

  void addTo(Values &totals, const Matrix<Scalar> &block) const {
    using Signed = std::conditional_t<std::is_integral_v<Scalar>, int32_t, double>;
    const std::span<const int64_t> rights = places[1];
    // The places increase, so this says whether they are consecutive.
    const bool isRowWhole = rights.back() - rights.front() + 1 == std::ssize(rights);
    for (int64_t left = 0; left < block.rows(); ++left) {
      const Scalar *row = &block(left, 0);
      double *__restrict target = &totals[base + places[0][left] + rights.front()];
      if (isRowWhole)
        for (size_t right = 0; right < rights.size(); ++right)
          target[right] += static_cast<Signed>(row[right]);
      else
        for (size_t right = 0; right < rights.size(); ++right)
          target[rights[right] - rights.front()] += static_cast<Signed>(row[right]);
    }
  }

  /// Adds the product of two arrays that are laid out as the blocks are.
  template <typename Number>
  void addProduct(Matrix<Number> &total, const Number *lhs, const Number *rhs) const {
    asMatrix(blocks[0], lhs, [&](const auto &left) {
      asMatrix(blocks[1], rhs,
               [&](const auto &right) { total.noalias() += left * right.transpose(); });
    });
  }

  template <typename Convert>
  void addConverted(auto &total, Convert convert) {
    for (size_t side = 0; side < 2; ++side) {
      converted[side].resize(blocks[side].values.size());
      std::ranges::transform(blocks[side].values, converted[side].begin(), convert);
    }
    addProduct(total, converted[0].data(), converted[1].data());
  }

  void multiplyFloats() {
    for (size_t side = 0; side < 2; ++side)
      blocks[side].summarise(sums.inputs[side]);
    accumulateSpecials();
    for (size_t side = 0; side < 2; ++side)
      if (blocks[side].findIfSparse()) {
        multiplySparse(side);
        return;
      }
    const auto &[lhs, rhs] = sums.inputs;
    if (std::min(lhs.quantum, rhs.quantum) >= 1 &&
        std::max(lhs.largest, 1.0) * std::max(rhs.largest, 1.0) * blockDepth <= 0x1p24)
      addInSinglePrecision(product, [](double value) { return static_cast<float>(value); });
    else
      addProduct(product, blocks[0].values.data(), blocks[1].values.data());
    if (!withBounds)
      return;
    for (Block &block : blocks)
      for (double &value : block.values)
        value = std::abs(value);
    addProduct(magnitudes, blocks[0].values.data(), blocks[1].values.data());
    addCounts();
  }

  void addCounts() {
    if (std::ranges::count(blocks[0].values, 0.0) + std::ranges::count(blocks[1].values, 0.0) == 0)
      counts.array() += static_cast<double>(blocks[0].columns);
    else
      addInSinglePrecision(counts, [](double value) -> float { return value != 0; });
  }

  /// Multiplies the blocks in f32, which takes half the time of f64 and is exact for integers whose
  /// sums stay within 2^24.
  template <typename Convert>
  void addInSinglePrecision(Matrix<double> &total, Convert convert) {
    singleProduct.setZero(total.rows(), total.cols());
    addConverted(singleProduct, convert);
    total += singleProduct.cast<double>();
  }

  /// Both orders of the loops write along the rows of the product.
  void multiplySparse(size_t side) {
    const std::vector<Block::Entry> &entries = blocks[side].nonZeros;
    Block &dense = blocks[1 - side];
    if (side == 1) {
      for (int64_t left = 0; left < product.rows(); ++left)
        forEachTotal(left,
                     [&, factors = &dense.at(left, 0),
                      stride = dense.isColumnMajor ? dense.rows : 1](double *totals, auto add) {
                       for (const Block::Entry &entry : entries)
                         add(totals[entry.row], entry.value, factors[entry.column * stride]);
                     });
      return;
    }
    if (!dense.isColumnMajor)
      transposed = Matrix<double>::Map(dense.values.data(), dense.rows, dense.columns).transpose();
    const double *columns = dense.isColumnMajor ? dense.values.data() : transposed.data();
    for (const Block::Entry &entry : entries)
      forEachTotal(entry.row, [value = entry.value, factors = columns + entry.column * dense.rows,
                               count = dense.rows](double *__restrict totals, auto add) {
        for (int64_t right = 0; right < count; ++right)
          add(totals[right], value, factors[right]);
      });
  }

  /// Calls `body` with a row of each matrix of totals, and a function that adds a term to that kind
  /// of total. The term's first factor must not be zero.
  template <typename Body>
  void forEachTotal(int64_t row, Body body) {
    body(&product(row, 0), [](double &sum, double a, double b) { sum = std::fma(a, b, sum); });
    if (!withBounds)
      return;
    body(&magnitudes(row, 0), [](double &sum, double a, double b) { sum += std::abs(a * b); });
    body(&counts(row, 0), [](double &sum, double, double b) { sum += b != 0 ? 1 : 0; });
  }

  /// Adds the products that involve a NaN or an infinity directly to the sums, then zeroes those
  /// entries. A product of two special values is added twice, which does not change the sum.
  void accumulateSpecials() {
    for (size_t side = 0; side < 2; ++side) {
      Block &other = blocks[1 - side];
      for (const Block::Entry &special : blocks[side].specials)
        for (int64_t row = 0; row < other.rows; ++row) {
          const int64_t place = base + places[side][special.row] + places[1 - side][row];
          const double factor = other.at(row, special.column);
          if (factor == 0 && other.view.isPadding(row, special.column))
            sums.nanIfPaddingCounts[place] = sums.hasSkippedSpecials = true;
          else
            sums.values[place] += special.value * factor;
        }
    }
    for (Block &block : blocks)
      block.zeroSpecials();
  }

  const std::array<MatrixAxes, 2> &axes;
  std::array<Block, 2> blocks;
  bool withBounds;
  std::vector<int64_t> resultStrides;
  /// The result offsets of the box's first point and of the current batch.
  int64_t origin = 0, base = 0;
  /// The offset in the result of each row of each block.
  std::array<std::vector<int64_t>, 2> places;
  Matrix<Scalar> product, magnitudes, counts, transposed;
  std::array<std::vector<std::conditional_t<std::is_integral_v<Scalar>, Scalar, float>>, 2>
      converted;
  Matrix<float> singleProduct;
  Sums sums;
};

} // namespace

Sums sumProducts(const Problem &problem, const Box &box, const Inputs &inputs, bool withBounds) {
  const std::array axes{axesOf(problem, box, 0), axesOf(problem, box, 1)};
  if (!isFloat(problem.accumulator))
    return Multiplier<uint32_t>(problem, box, inputs, axes, /*withBounds=*/false).run();
  if (std::min(axes[0].rows.size(), axes[1].rows.size()) == 1 &&
      axes[0].columns.size() <= maxTermsWithoutMatrices)
    return sumTermByTerm(problem, box, inputs, withBounds);
  return Multiplier<double>(problem, box, inputs, axes, withBounds).run();
}

} // namespace tilecheck::oracle
