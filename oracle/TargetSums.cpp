#include "oracle/TargetSums.h"

#include "core/problem/Arithmetic.h"

#include <algorithm>
#include <utility>

namespace tilecheck::oracle {
namespace {

/// Term `index` of `count` whole numbers from 1 to `limit` in magnitude, whose sum is `target` or
/// near it. Terms come in pairs, and each pair adds up to its share of the sum. If `count` is odd,
/// the last term is unpaired.
int64_t termOfTargetSum(int64_t index, int64_t count, int64_t target, int64_t limit, Noise noise) {
  const int64_t sign = target < 0 ? -1 : 1;
  const int64_t alone =
      count % 2 ? std::clamp<int64_t>(ceilDiv(sign * target, count), 1, limit) : 0;
  const int64_t pairs = count / 2;
  const int64_t pair = index / 2;
  if (pair == pairs)
    return sign * alone;
  // If every term is ±1, a pair's sum is even.
  const int64_t unit = limit == 1 ? 2 : 1;
  const int64_t units = limit == 1 ? (sign * target - alone) / 2 : sign * target - alone;
  // Avoids a slow division in the common case of a long sum, which has more pairs than units.
  const int64_t whole = std::abs(units) < pairs ? 0 : std::abs(units) / pairs;
  const int64_t share =
      std::min(unit * (whole + (pair < std::abs(units) - whole * pairs)), 2 * limit);
  int64_t first = share - limit + noise[pair].below(2 * limit - share + 1);
  // Neither term of the pair may be zero.
  while (first == 0 || first == share)
    first = first == limit ? share - limit : first + 1;
  return (units < 0 ? -sign : sign) * (first + (index & 1) * (share - 2 * first));
}

/// The non-zero term that is number `index` of the `count` in its row.
struct RowTerm {
  double *value;
  Noise ofRow;
  int64_t index, count;
};

/// Applies `Noise::shuffled` to every index, for counts that leave a bit of `Word` spare. Taking
/// the steps of several walks at once vectorises, and avoids a branch that is hard to predict.
template <typename Word>
void shuffleIndices(std::span<RowTerm> terms) {
  constexpr int64_t together = 16;
  forEachRange(std::ssize(terms), together, [&](Range some) {
    std::array<uint64_t, together> seeds;
    std::array<Word, together> indices;
    std::array<Word, together> counts;
    std::array<Word, together> widths;
    std::array<Word, together> isWalking;
    for (int64_t walk = 0; walk < together; ++walk) {
      const RowTerm &term = terms[some.first + std::min(walk, some.count - 1)];
      seeds[walk] = term.ofRow.bits();
      indices[walk] = term.index;
      counts[walk] = term.count;
      widths[walk] = std::bit_width(counts[walk]);
    }
    isWalking.fill(1);
    for (Word anyIsWalking = 1; anyIsWalking != 0;) {
      anyIsWalking = 0;
      for (int64_t walk = 0; walk < together; ++walk) {
        const Word next = Noise(seeds[walk]).scrambled(indices[walk], widths[walk]);
        indices[walk] = isWalking[walk] != 0 ? next : indices[walk];
        isWalking[walk] = indices[walk] >= counts[walk];
        anyIsWalking |= isWalking[walk];
      }
    }
    for (int64_t walk = 0; walk < some.count; ++walk)
      terms[some.first + walk].index = indices[walk];
  });
}

} // namespace

InputData rowsWithSum(const RowsAndTerms &view, int64_t target, int64_t limit, int64_t period,
                      Noise noise) {
  const InputData rowOf =
      view.data([](int64_t row) { return [row](int64_t) { return static_cast<double>(row); }; });
  const InputData termOf =
      view.data([](int64_t) { return [](int64_t term) { return static_cast<double>(term); }; });
  return [=, length = view.terms](std::span<const int64_t> elements, std::span<double> values) {
    const Values rows = read(rowOf, elements);
    termOf(elements, values);
    std::vector<RowTerm> terms(elements.size(), {.ofRow = noise});
    RowTerm *end = terms.data();
    for (size_t place = 0; place < elements.size(); ++place) {
      const auto row = static_cast<int64_t>(rows[place]);
      const auto term = static_cast<int64_t>(std::exchange(values[place], 0));
      if (elements[place] >= 0 && period == 1)
        *end++ = {&values[place], noise[row], term, length};
      else if (elements[place] >= 0 && (row + term) % period == 0)
        *end++ = {&values[place], noise[row], term / period,
                  ceilDiv(length - term % period, period)};
    }
    const std::span nonZeros(terms.data(), end);
    if (length >> 31 == 0)
      shuffleIndices<uint32_t>(nonZeros);
    else
      shuffleIndices<uint64_t>(nonZeros);
    for (const RowTerm &term : nonZeros)
      *term.value =
          static_cast<double>(termOfTargetSum(term.index, term.count, target, limit, term.ofRow));
  };
}

} // namespace tilecheck::oracle
