#include "oracle/TrialData.h"

#include "core/problem/Arithmetic.h"
#include "oracle/Allowed.h"
#include "oracle/RowsAndTerms.h"
#include "oracle/SpecialValues.h"
#include "oracle/TargetSums.h"

#include <algorithm>
#include <cmath>

#include <numeric>
#include <tuple>
#include <utility>

namespace tilecheck::oracle {
namespace {

constexpr int64_t smallLimit = 15;
/// With at least this many rows, zeroing a quarter of them almost certainly multiplies some special
/// value by zero.
constexpr int64_t minRowsForZeros = 48;

/// Every whole number up to this is a value of `type`.
int64_t largestExactInteger(ElementType type) {
  return (int64_t{1} << formatOf(type).precision()) - 1;
}

/// The largest whole number that small data uses in `type`.
int64_t smallLimitOf(ElementType type) { return std::min(smallLimit, largestExactInteger(type)); }

InputData constant(double value) {
  return byElement([value](int64_t) { return value; });
}

InputData integersUpTo(int64_t limit, Noise noise) {
  return byElement(
      [=](int64_t element) { return static_cast<double>(noise[element].signedUpTo(limit)); });
}

/// Floats from 1/8 to 2 in magnitude whose last bit is set, or any integers of the type.
InputData fullMantissas(ElementType type, Noise noise) {
  const ElementFormat &format = formatOf(type);
  if (!format.isFloat())
    return byElement([=](int64_t element) { return decode(type, noise[element].bits()); });
  const uint64_t leading = uint64_t{1} << (format.precision() - 1);
  // A table applies the scale and sign in one multiplication, with no branch to mispredict.
  std::array<double, 8> factors{};
  for (size_t top = 0; top < factors.size(); ++top)
    factors[top] = (top % 2 ? -1.0 : 1.0) / static_cast<double>(leading << top / 2);
  return byElement([=, isSmall = format.isSmallFloat()](int64_t element) {
    const uint64_t bits = noise[element].bits();
    const auto significand = static_cast<int64_t>(leading | (bits & (leading - 1)) | 1);
    const double value = static_cast<double>(significand) * factors[bits >> 61];
    // The smallest formats have too little exponent range to hold these values exactly.
    return isSmall ? roundTo(type, value) : value;
  });
}

/// Combines two inputs elementwise, as `change(value from data, value from others)`.
template <typename Change>
InputData combined(const InputData &data, const InputData &others, Change change) {
  return
      [=, space = Values()](std::span<const int64_t> elements, std::span<double> values) mutable {
        space.resize(values.size());
        data(elements, values);
        others(elements, space);
        std::ranges::transform(values, space, values.begin(), change);
      };
}

bool readsPadding(const Problem &problem, const Operand &operand) {
  return std::ranges::any_of(operand.dimensions, [&](const Dimension &dimension) {
    const auto [low, high] = problem.indexRange(dimension);
    return dimension.zeroInsertion > 1 || low < 0 || high >= dimension.extent;
  });
}

InputData masked(const InputData &data, const InputData &kept) {
  return combined(data, kept, [](double value, double keeps) { return keeps != 0 ? value : 0; });
}

/// `data`, but with the values of `specials` that are not zero.
InputData overlaid(const InputData &data, const InputData &specials) {
  return combined(data, specials,
                  [](double value, double special) { return special == 0 ? value : special; });
}

/// The product of the sizes of the reduction loops that index a dimension of `operand` on their
/// own. That many terms of a sum are sure to read different elements.
int64_t distinctTermCount(const Problem &problem, const Operand &operand) {
  return LoopSpace(wholeBox(problem),
                   [&](int loop) {
                     return problem.isReduction(loop) &&
                            std::ranges::any_of(operand.dimensions, [&](const Dimension &each) {
                              return each.terms.size() == 1 && each.uses(loop);
                            });
                   })
      .size();
}

/// Returns the sum nearest zero at which an error of ±1 changes the epilogue's output, in both
/// directions if possible. Returns 0 if the output is constant, in which case no wrong sum is
/// observable.
int64_t mostSensitiveSum(const Problem &problem) {
  Values neutral;
  for (const EpilogueStep &step : problem.epilogue)
    if (step.operand)
      neutral.push_back(step.kind == StepKind::Scale ? 1 : 0);
  auto at = [&](int64_t sum) {
    return applyEpilogue(problem, Allowed::exactly(static_cast<double>(sum)), neutral, {}).low;
  };
  // A clamp may be flat for a long way from zero: find where it ends on each side.
  std::vector<int64_t> candidates;
  for (int64_t sign : {1, -1}) {
    int64_t flat = 0;
    int64_t changed = 1;
    for (; changed < maxTensorElements && at(sign * changed) == at(0); changed *= 2)
      flat = changed;
    while (changed - flat > 1) {
      const int64_t middle = std::midpoint(flat, changed);
      (at(sign * middle) == at(0) ? flat : changed) = middle;
    }
    for (int64_t sum = flat; sum < flat + 256 && changed < maxTensorElements; ++sum)
      candidates.push_back(sign * sum);
  }
  auto merit = [&](int64_t sum) {
    return std::tuple((at(sum - 1) != at(sum)) + (at(sum + 1) != at(sum)), -std::abs(sum), sum);
  };
  return candidates.empty() ? 0 : std::ranges::max(candidates, {}, merit);
}

} // namespace

ExactLimits::ExactLimits(const Problem &problem)
    : lhs(smallLimitOf(problem.lhs.type)), rhs(smallLimitOf(problem.rhs.type)),
      init(problem.init ? smallLimitOf(problem.init->type) : 0) {
  if (!isFloat(problem.accumulator))
    return;
  const int64_t room = (int64_t{1} << formatOf(problem.accumulator).precision()) - 1 - init;
  while (lhs * rhs > 1 && problem.reductionSize() * lhs * rhs > room)
    --(lhs >= rhs ? lhs : rhs);
  period = ceilDiv(problem.reductionSize(), room);
  while (problem.scales && scaleExponent < 3 &&
         problem.reductionSize() * lhs * rhs << 2 * (scaleExponent + 1) <= room)
    ++scaleExponent;
}

TrialData::TrialData(const Problem &problem, uint64_t seed, int run)
    : problem(problem), limits(problem),
      patternSide(distinctTermCount(problem, problem.lhs) > distinctTermCount(problem, problem.rhs)
                      ? 0
                      : 1),
      planNoise(seed), noise(planNoise[run]) {}

template <typename Choose>
Inputs TrialData::fill(Choose choose) const {
  Inputs inputs;
  for (const NamedOperand &input : problem.inputs())
    inputs.push_back(isBlockScales(input.role)
                         ? constant(1)
                         : choose(input.role, input.operand->type, noise[inputs.size()]));
  return inputs;
}

void TrialData::varyScales(Inputs &inputs, int64_t low, int64_t high) const {
  const std::vector<NamedOperand> operands = problem.inputs();
  for (size_t input = 0; input < inputs.size(); ++input)
    if (isBlockScales(operands[input].role))
      inputs[input] = byElement([=, own = noise[input]](int64_t element) {
        return std::ldexp(1, static_cast<int>(low + own[element].below(high - low + 1)));
      });
}

/// Zeroes all but one in `period` terms of each sum. Each row keeps different terms, so that one
/// run still covers every position along the sum.
void TrialData::sparsify(Inputs &inputs, int64_t period, int64_t phase) const {
  if (period == 1)
    return;
  const InputData kept = RowsAndTerms(problem, input(patternSide)).data([=](int64_t row) {
    return [=](int64_t term) { return (row + term) % period == phase ? 1.0 : 0.0; };
  });
  inputs[patternSide] = masked(inputs[patternSide], kept);
}

Inputs TrialData::irregular(int64_t phase) const {
  const std::array limit{limits.lhs, limits.rhs, limits.init, int64_t{3}, smallLimit};
  Inputs inputs = fill([&](Role role, ElementType type, Noise own) {
    return integersUpTo(std::min(limit[static_cast<size_t>(role)], smallLimitOf(type)), own);
  });
  varyScales(inputs, 0, limits.scaleExponent);
  sparsify(inputs, limits.period, phase);
  return inputs;
}

Inputs TrialData::neutral() const {
  return fill([](Role role, ElementType, Noise) {
    return constant(role == Role::Init || role == Role::Bias ? 0 : 1);
  });
}

Inputs TrialData::cancelling() const {
  // A target sum far from zero needs larger terms, and if those do not fit, a larger constant in
  // the other input.
  const int64_t sum = mostSensitiveSum(problem);
  const int64_t perTerm = ceilDiv(2 * std::abs(sum) * limits.period, problem.reductionSize());
  const int64_t largest = largestExactInteger(input(patternSide).type);
  const int64_t factor = std::clamp<int64_t>(ceilDiv(perTerm, largest), 1,
                                             largestExactInteger(input(1 - patternSide).type));
  const int64_t limit = std::min(
      std::max(std::min(limits.lhs * limits.rhs, smallLimit), ceilDiv(perTerm, factor)), largest);
  const int64_t target = (sum < 0 ? -1 : 1) * ceilDiv(std::abs(sum), factor);
  Inputs inputs = neutral();
  inputs[1 - patternSide] = constant(static_cast<double>(factor));
  inputs[patternSide] = rowsWithSum(RowsAndTerms(problem, input(patternSide)), target, limit,
                                    limits.period, noise[patternSide]);
  return inputs;
}

Inputs TrialData::oneHot(size_t side) const {
  Inputs inputs = fill([&](Role role, ElementType type, Noise own) {
    if (role != Role::Init)
      return fullMantissas(type, own);
    // The initial value is non-zero in only one of the two runs.
    return combined(
        fullMantissas(type, own), integersUpTo(1, own[0]),
        [side](double value, double sign) { return side == 1 && sign > 0 ? value : 0; });
  });
  // Scales far from 1 in both directions expose a kernel that drops an exponent bit.
  varyScales(inputs, -40, 40);
  inputs[1 - side] = oneTerm(1 - side, 1);
  return inputs;
}

InputData TrialData::oneTerm(size_t side, double magnitude) const {
  const RowsAndTerms view(problem, input(side));
  // A sliding window reads only part of a row, so each stretch of `length` terms gets its own
  // non-zero.
  const int64_t length = std::min(view.terms, problem.reductionSize());
  return view.data([=, own = noise[side]](int64_t row) {
    const Noise inRow = own[row];
    return [=, firstChosen = inRow[0].below(length)](int64_t term) {
      if (term < length && term != firstChosen) [[likely]]
        return 0.0;
      const Noise stretch = inRow[term / length];
      return term % length == stretch.below(length)
                 ? magnitude * static_cast<double>(stretch[0].signedUpTo(1))
                 : 0;
    };
  });
}

template <typename Terms>
InputData TrialData::threeTerms(const Terms &termsOf) const {
  const RowsAndTerms view(problem, input(patternSide));
  const std::array<int64_t, 4> starts{0, ceilDiv(view.terms, 3), ceilDiv(2 * view.terms, 3),
                                      view.terms};
  return view.data([starts, termsOf, own = noise[patternSide]](int64_t row) {
    std::array<int64_t, 3> places{};
    for (size_t third = 0; third < places.size(); ++third) {
      const int64_t length = starts[third + 1] - starts[third];
      places[third] = length == 0 ? -1 : starts[third] + own[3 * row + third].below(length);
    }
    return [places, values = termsOf(row)](int64_t term) {
      for (size_t third = 0; third < places.size(); ++third)
        if (term == places[third]) [[unlikely]]
          return values[third];
      return 0.0;
    };
  });
}

Inputs TrialData::probes() const {
  const double large = std::min({4096.0, formatOf(input(patternSide).type).maxFinite(),
                                 std::ldexp(1, formatOf(problem.accumulator).precision() - 2)});
  Inputs inputs = neutral();
  inputs[patternSide] = threeTerms([=](int64_t) { return std::array{large, 1.0, -large}; });
  return inputs;
}

Inputs TrialData::range(size_t side, const RangeValues &values, int run) const {
  Inputs inputs = neutral();
  // These scales push the small floats beyond f16's range at both ends, but keep them within f32's.
  varyScales(inputs, -20, 20);
  inputs[side] = values.values(run, planNoise[-1 - side], noise[side]);
  inputs[1 - side] = oneTerm(1 - side, values.factor());
  return inputs;
}

std::vector<size_t> TrialData::floatOperands() const {
  const std::vector<NamedOperand> inputs = problem.inputs();
  std::vector<size_t> places;
  for (size_t input = 0; input < inputs.size(); ++input)
    if (isElementwise(inputs[input].role) && isFloat(inputs[input].operand->type))
      places.push_back(input);
  return places;
}

Inputs TrialData::operandRange(size_t input, const RangeValues &values, int run) const {
  const bool isFactor = problem.inputs()[input].role == Role::Scale;
  Inputs inputs = neutral();
  inputs[patternSide] = isFactor ? oneTerm(patternSide, 1) : constant(0);
  inputs[input] = values.values(run, planNoise[-1 - input], noise[input]);
  return inputs;
}

Inputs TrialData::specialOperands() const {
  Inputs inputs = irregular(0);
  const std::vector<size_t> operands = floatOperands();
  for (size_t turn = 0; turn < operands.size(); ++turn) {
    const ElementFormat &format = formatOf(problem.inputs()[operands[turn]].operand->type);
    // Each operand has its special values at different elements, so that a NaN in one does not hide
    // the others'.
    const InputData specials =
        byElement([turn, period = 2 * operands.size(),
                   kinds = format.hasInfinity() ? 3 : format.hasNan()](uint64_t element) {
          return kinds > 0 && element % period == turn ? specialValueCycle[element / period % kinds]
                                                       : 0;
        });
    inputs[operands[turn]] = overlaid(inputs[operands[turn]], specials);
  }
  return inputs;
}

int TrialData::runsFor(const Tie &tie) const {
  // A tie needs all three of its terms, and padding may take one away.
  const int repeats =
      readsPadding(problem, problem.lhs) || readsPadding(problem, problem.rhs) ? 4 : 1;
  return static_cast<int>(
      ceilDiv(repeats * tie.variants(), RowsAndTerms(problem, input(patternSide)).rows));
}

Inputs TrialData::tied(const Tie &tie, int run) const {
  const RowsAndTerms view(problem, input(patternSide));
  Inputs inputs = neutral();
  inputs[1 - patternSide] = constant(tie.factor);
  inputs[patternSide] = threeTerms([=, type = input(patternSide).type](int64_t row) {
    std::array terms = tie.terms(run * view.rows + row);
    // A sum with fewer than three terms folds the rest into its last term, rounded to the input
    // type.
    for (int64_t last = 2; last >= view.terms; --last)
      terms[last - 1] = roundTo(type, terms[last - 1] + terms[last]);
    return terms;
  });
  return inputs;
}

Inputs TrialData::fullRange() const {
  return fill([](Role, ElementType type, Noise own) { return fullMantissas(type, own); });
}

Inputs TrialData::sameSign() const {
  return fill([](Role role, ElementType type, Noise own) {
    if (role == Role::Scale || role == Role::Bias)
      return integersUpTo(3, own);
    // Large enough for the sum to exceed 2^24 quickly, but not so large that it always wraps
    // around.
    const auto largest = static_cast<int64_t>(
        std::min(formatOf(type).maxFinite(), role == Role::Init ? 0x1p26 : 0x1p12));
    return byElement([=](int64_t element) {
      return static_cast<double>(largest - own[element].below(largest / 4));
    });
  });
}

Inputs TrialData::extremes() const {
  return fill([](Role role, ElementType type, Noise own) {
    if (isFloat(type))
      return integersUpTo(3, own);
    // The first element of lhs and of rhs is the type's minimum, whose negation overflows.
    return byElement([=, largest = formatOf(type).maxFinite()](int64_t element) {
      return (element == 0 && role <= Role::Rhs) || own[element].below(2) ? -largest - 1 : largest;
    });
  });
}

Inputs TrialData::general() const {
  Inputs inputs = fill([](Role role, ElementType type, Noise own) {
    // Integer inputs stay small, so that their products do not overflow f16.
    return isFloat(type) || role > Role::Rhs ? fullMantissas(type, own)
                                             : integersUpTo(smallLimit, own);
  });
  varyScales(inputs, -6, 6);
  // Limit the number of non-zero terms n, so that the relative error bound n·u stays within 1/16.
  const int64_t terms = (int64_t{1} << (formatOf(problem.accumulator).precision() - 1)) / 16 - 1;
  sparsify(inputs, ceilDiv(problem.reductionSize(), terms), 0);
  return inputs;
}

bool TrialData::needsZeroRun(size_t side) const {
  return RowsAndTerms(problem, input(1 - side)).rows < minRowsForZeros;
}

Inputs TrialData::specials(size_t side) const {
  Inputs inputs = irregular(0);
  addSpecials(inputs, side, 0);
  if (needsZeroRun(side))
    return inputs;
  const InputData kept =
      RowsAndTerms(problem, input(1 - side)).data([own = noise[-1]](int64_t row) {
        return [keeps = own[row].below(4) != 0](int64_t) { return keeps ? 1.0 : 0.0; };
      });
  inputs[1 - side] = masked(inputs[1 - side], kept);
  return inputs;
}

Inputs TrialData::specialsTimesZero(size_t side) const {
  Inputs inputs = irregular(0);
  addSpecials(inputs, side, 1);
  inputs[1 - side] = constant(0);
  return inputs;
}

void TrialData::addSpecials(Inputs &inputs, size_t side, int first) const {
  // A type with no special values gets them from its scales.
  const bool inScales = !formatOf(input(side).type).hasNan();
  const Operand &operand =
      inScales ? *std::array{&problem.scales->lhs, &problem.scales->rhs}[side] : input(side);
  InputData &target = inputs[inScales ? problem.inputIndex(scalesOfSide(side)) : side];
  target = overlaid(target,
                    specialValues(problem, operand,
                                  problem.reductionSize() / distinctTermCount(problem, input(side)),
                                  first));
}

} // namespace tilecheck::oracle
