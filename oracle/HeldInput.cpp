#include "oracle/HeldInput.h"

#include <algorithm>
#include <numeric>

namespace tilecheck::oracle {
namespace {

constexpr int64_t chunkSize = 512;

/// Whether the dimension's index takes every value from its smallest to its largest.
bool hasNoGaps(const Problem &problem, const Dimension &dimension) {
  std::vector<IndexTerm> terms = dimension.terms;
  std::erase_if(terms, [&](IndexTerm term) { return problem.loops[term.loop].size == 1; });
  std::ranges::sort(terms, {}, [](IndexTerm term) { return std::abs(term.coefficient); });
  int64_t reached = 1;
  for (const IndexTerm term : terms) {
    if (std::abs(term.coefficient) > reached)
      return false;
    reached += std::abs(term.coefficient) * (problem.loops[term.loop].size - 1);
  }
  return true;
}

/// May return false where the answer is hard to find.
bool isEveryElementRead(const Problem &problem, const Operand &operand) {
  std::vector<int> timesUsed(problem.loops.size());
  return std::ranges::all_of(operand.dimensions, [&](const Dimension &dimension) {
    const auto [low, high] = problem.indexRange(dimension);
    return low <= 0 && high >= 0 && high / dimension.zeroInsertion >= dimension.extent - 1 &&
           hasNoGaps(problem, dimension) &&
           std::ranges::all_of(dimension.terms,
                               [&](IndexTerm term) { return ++timesUsed[term.loop] == 1; });
  });
}

} // namespace

HeldInput::HeldInput(const Problem &problem, const NamedOperand &input, const InputData &data,
                     Tensor &tensor)
    : held(std::make_shared_for_overwrite<Array>(1 + tensor.size())) {
  if (input.role <= Role::Rhs && isFloat(problem.accumulator) &&
      isEveryElementRead(problem, *input.operand)) {
    summary.emplace();
    isFinite = true;
  }
  held[0] = 0;
  std::array<int64_t, chunkSize> elements;
  for (int64_t first = 0, size = tensor.size(); first < size; first += chunkSize) {
    const std::span chunk(&held[1 + first], std::min(chunkSize, size - first));
    std::iota(elements.begin(), elements.end(), first);
    data(std::span(elements).first(chunk.size()), chunk);
    encodeAll(tensor.type(), chunk, tensor.bytes().subspan(formatOf(tensor.type()).bytesOf(first)));
    if (summary)
      isFinite &= summary->addFinite(chunk);
  }
}

void HeldInput::operator()(std::span<const int64_t> elements, std::span<double> values) const {
  const double *source = this->values();
  double *__restrict target = values.data();
#pragma clang loop unroll_count(4)
  for (size_t index = 0; index < elements.size(); ++index)
    target[index] = source[elements[index]];
}

} // namespace tilecheck::oracle
