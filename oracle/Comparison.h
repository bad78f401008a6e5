// Compares a kernel's outputs with the allowed values. Both whole and sampled trials use this
// class.
#pragma once

#include "oracle/AllowedSums.h"
#include "oracle/Oracle.h"

namespace tilecheck::oracle {

class Comparison {
public:
  explicit Comparison(Shape resultShape) : shape(std::move(resultShape)) {}

  void add(int64_t element, double value, const Allowed &allowed) {
    ++judgement.judgedElements;
    judgement.unboundedElements += allowed.high - allowed.low == INFINITY;
    if (!allowed.contains(value))
      addWrong(element, value, allowed);
  }
  /// Counts elements that have their one right value.
  void addRight(int64_t count) { judgement.judgedElements += count; }
  /// Like `add`, for consecutive elements. The chunk must have intervals.
  void addAll(int64_t first, std::span<const double> values, const AllowedChunk &allowed);
  Judgement finish();

private:
  void addWrong(int64_t element, double value, const Allowed &allowed);

  Shape shape;
  Judgement judgement;
  std::string worst;
};

} // namespace tilecheck::oracle
