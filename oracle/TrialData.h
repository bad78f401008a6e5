// The input data of each kind of run. docs/verdicts.md says which faults each is made to show.
#pragma once

#include "oracle/InputData.h"
#include "oracle/Noise.h"
#include "oracle/RangeValues.h"
#include "oracle/Ties.h"

namespace tilecheck::oracle {

/// How large the whole numbers of an exact run may be, for their sums to stay exact.
struct ExactLimits {
  int64_t lhs, rhs, init;
  /// Block scales run from 1 to 2 to this power.
  int64_t scaleExponent = 0;
  /// One term in this many is not zero.
  int64_t period = 1;

  explicit ExactLimits(const Problem &problem);
};

/// Each member gives all the inputs. `side` is 0 for lhs and 1 for rhs. They do not borrow this.
class TrialData {
public:
  TrialData(const Problem &problem, uint64_t seed, int run);

  /// Irregular whole numbers. `phase` picks the terms that are not zero, if some must be.
  Inputs irregular(int64_t phase) const;
  /// Terms that cancel in random pairs, leaving a sum that the epilogue tells from its neighbours.
  Inputs cancelling() const;
  /// Full mantissas in one input, and about one ±1 for each sum in the other.
  Inputs oneHot(size_t side) const;
  /// A large term, a 1 and the large term's negative, spread along each sum.
  Inputs probes() const;
  /// For integers: every value of their types; and large values of one sign.
  Inputs fullRange() const;
  Inputs sameSign() const;
  /// For integers: only the smallest and the largest value of each type.
  Inputs extremes() const;
  /// Full mantissas, with as many terms as leave the error bound useful.
  Inputs general() const;
  /// NaNs and infinities at both ends of the sums of alternate rows.
  /// If the other input has many rows, some are all zeros.
  Inputs specials(size_t side) const;
  /// For the problems where `specials` has no zeros: infinities and NaNs, times nothing but zeros.
  bool needsZeroRun(size_t side) const;
  Inputs specialsTimesZero(size_t side) const;
  /// Magnitudes from subnormal to overflow in one input, and about one power of two for each sum
  /// in the other.
  Inputs range(size_t side, const RangeValues &values, int run) const;
  /// The same magnitudes in the initial value or in a step's operand, beside sums that let them
  /// through.
  Inputs operandRange(size_t input, const RangeValues &values, int run) const;
  /// NaNs and infinities in the initial value and the steps' operands.
  Inputs specialOperands() const;
  /// The places of those inputs, if they are floats.
  std::vector<size_t> floatOperands() const;
  /// Sums on and beside a tie. With few rows, it takes several runs to meet every variant.
  std::vector<Tie> ties() const { return tiesOf(problem, input(shaped).type); }
  int runsFor(const Tie &tie) const;
  Inputs tied(const Tie &tie, int run) const;

private:
  const Operand &input(size_t side) const { return side == 0 ? problem.lhs : problem.rhs; }

  /// `choose(role, type, noise)` gives each input's data. Block scales are all 1.
  template <typename Choose>
  Inputs fill(Choose choose) const;
  /// Sets each block scale to 2 to a power from `low` to `high`.
  void varyScales(Inputs &inputs, int64_t low, int64_t high) const;
  /// Inputs that pass the sum of `shaped`'s terms to the epilogue as it is.
  Inputs neutral() const;
  void thin(Inputs &inputs, int64_t period, int64_t phase) const;
  /// ±`magnitude` at about one term of each sum, and zeros elsewhere.
  InputData oneTerm(size_t side, double magnitude) const;
  /// For `shaped`: the three values of `termsOf(row)` spread along each sum, and zeros elsewhere.
  template <typename Terms>
  InputData threeTerms(const Terms &termsOf) const;
  /// `first` is the place of the first row's value among NaN, +∞ and -∞.
  void addSpecials(Inputs &inputs, size_t side, int first) const;

  const Problem &problem;
  ExactLimits limits;
  /// The input in which each term of a sum has an element of its own, if either is.
  size_t shaped;
  /// For the whole plan, and for this run.
  Noise planNoise, noise;
};

} // namespace tilecheck::oracle
