// An input whose values have all been generated, as those of a whole trial are. The reference reads
// most elements many times, and takes faster routes for an InputData that holds one of these.
#pragma once

#include "core/problem/Tensor.h"
#include "oracle/InputData.h"
#include "oracle/Summary.h"

#include <memory>

namespace tilecheck::oracle {

class HeldInput {
public:
  /// Also writes the values into `tensor`.
  HeldInput(const Problem &problem, const NamedOperand &input, const InputData &data,
            Tensor &tensor);

  void operator()(std::span<const int64_t> elements, std::span<double> values) const;
  /// In row-major order. The value at index -1 is a zero, so that padding needs no branch.
  const double *values() const { return &held[1]; }

  /// Set if the problem's sums read every element, in which case this is also the summary of what
  /// they read.
  std::optional<Summary> summary;
  /// Whether the input is known to have no NaN and no infinity.
  bool isFinite = false;

private:
  /// An array, since a vector would first be filled with zeros.
  using Array = double[]; // NOLINT(modernize-avoid-c-arrays)
  std::shared_ptr<Array> held;
};

} // namespace tilecheck::oracle
