// Addresses an input's elements as (row, term). The term index covers the dimensions that a
// reduction loop indexes, and the row index covers the rest.
#pragma once

#include "oracle/InputData.h"

#include <memory>

namespace tilecheck::oracle {

class RowsAndTerms {
public:
  RowsAndTerms(const Problem &problem, const Operand &operand);

  /// Returns data whose values are `inRow(row)(term)`. The result of `inRow` is reused, and so
  /// should hold whatever is costly to work out for a row.
  template <typename Function>
  InputData data(const Function &inRow) const {
    if (runs.empty() || runs.front().isReduced || rows > maxRowsInTable)
      return dataByRuns(inRow);
    // Consecutive elements are in different rows.
    const auto table = std::make_shared<std::vector<decltype(inRow(0))>>();
    for (int64_t row = 0; row < rows; ++row)
      table->push_back(inRow(row));
    return dataByRuns([table, first = table->data()](int64_t row) -> auto & { return first[row]; });
  }

  int64_t rows = 1, terms = 1;

private:
  static constexpr int64_t maxRowsInTable = 1 << 14;

  template <typename Function>
  InputData dataByRuns(const Function &inRow) const {
    return [*this, inRow](std::span<const int64_t> elements, std::span<double> values) {
      const Run inner = runs.empty() ? Run{true, 1, 1} : runs.front();
      for (size_t index = 0; index < elements.size();) {
        if (elements[index] < 0) {
          values[index++] = 0;
          continue;
        }
        const auto [row, term] = placeOf(elements[index]);
        // Within the innermost run only the row or only the term changes, so no division is needed.
        const int64_t from = elements[index];
        const int64_t first = from - from % inner.extent;
        auto alongRun = [&](const auto &valueAfter) {
          double *__restrict target = values.data();
          for (; index < elements.size() && static_cast<uint64_t>(elements[index] - first) <
                                                static_cast<uint64_t>(inner.extent);
               ++index)
            target[index] = valueAfter(elements[index] - from);
        };
        if (inner.isReduced)
          alongRun([&, atTerm = inRow(row)](int64_t steps) { return atTerm(term + steps); });
        else
          alongRun([&](int64_t steps) { return inRow(row + steps)(term); });
      }
    };
  }

  /// Adjacent dimensions that are all reduced or all parallel, merged into one.
  struct Run {
    bool isReduced;
    int64_t extent, stride;
  };

  std::array<int64_t, 2> placeOf(int64_t element) const {
    std::array<int64_t, 2> place{};
    for (const Run &run : runs) {
      place[run.isReduced] += (&run == &runs.back() ? element : element % run.extent) * run.stride;
      element = &run == &runs.back() ? 0 : element / run.extent;
    }
    return place;
  }

  /// Innermost first.
  std::vector<Run> runs;
};

inline RowsAndTerms::RowsAndTerms(const Problem &problem, const Operand &operand) {
  for (size_t dim = operand.dimensions.size(); dim-- > 0;) {
    const Dimension &dimension = operand.dimensions[dim];
    const bool isReduced = std::ranges::any_of(
        dimension.terms, [&](IndexTerm term) { return problem.isReduction(term.loop); });
    int64_t &count = isReduced ? terms : rows;
    if (runs.empty() || runs.back().isReduced != isReduced)
      runs.push_back({isReduced, 1, count});
    runs.back().extent *= dimension.extent;
    count *= dimension.extent;
  }
}

} // namespace tilecheck::oracle
