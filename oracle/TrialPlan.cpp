#include "oracle/SampledTrial.h"
#include "oracle/TrialData.h"
#include "oracle/WholeTrial.h"

#include <algorithm>
#include <functional>

namespace tilecheck::oracle {
namespace {

constexpr int64_t maxExactRuns = 16;

class Plan : public TrialPlan {
public:
  Plan(Problem given, uint64_t seed, DeviceTraits traits, std::vector<GivenTensor> tensors)
      : problem(std::move(given)), seed(seed), traits(std::move(traits)),
        tensors(std::move(tensors)), period(ExactLimits(problem).period) {
    for (int64_t phase = 0; phase < std::min(period, maxExactRuns); ++phase)
      runs.push_back(
          {TrialKind::Exact, [phase](const TrialData &data) { return data.irregular(phase); }});
    // Only an epilogue can hide a change in an exact sum.
    if (!problem.epilogue.empty())
      runs.push_back({TrialKind::Exact, &TrialData::cancelling});
    if (isFloat(problem.accumulator)) {
      addFloatRuns();
    } else {
      runs.push_back({TrialKind::Precision, &TrialData::fullRange});
      runs.push_back({TrialKind::Precision, &TrialData::sameSign});
      runs.push_back({TrialKind::Precision, &TrialData::extremes});
    }
    addOperandRuns();
    if (this->traits.rounding != Rounding::Unspecified)
      addRoundingRuns();
    if (std::ranges::count(this->tensors, true, &GivenTensor::isFixed) ==
        std::ssize(problem.inputs()))
      runs.clear();
    if (!this->tensors.empty())
      runs.push_back({TrialKind::Given, [](const TrialData &data) { return data.irregular(0); }});
  }

  int size() const override { return static_cast<int>(runs.size()); }

  TrialKind kind(int index) const override { return runs.at(index).kind; }

  std::unique_ptr<Trial> trial(int index) const override {
    return makeTrial(problem, kind(index), inputsOf(index), traits);
  }

  std::unique_ptr<SampledTrial> sampledTrial(int index) const override {
    return makeSampledTrial(problem, kind(index), inputsOf(index), traits);
  }

  double termsCovered() const override {
    return std::min(1.0, maxExactRuns / static_cast<double>(period));
  }

private:
  struct Run {
    TrialKind kind;
    std::function<Inputs(const TrialData &)> draw;
  };

  Inputs inputsOf(int index) const {
    Inputs inputs = runs.at(index).draw(TrialData(problem, seed, index));
    for (const GivenTensor &given : tensors)
      if (given.isFixed || kind(index) == TrialKind::Given)
        inputs.at(given.input) =
            byElement([tensor = given.tensor](int64_t element) { return tensor->get(element); });
    return inputs;
  }

  void addFloatRuns() {
    for (size_t side : {0, 1})
      runs.push_back(
          {TrialKind::Precision, [side](const TrialData &data) { return data.oneHot(side); }});
    if (problem.reductionSize() >= 3)
      runs.push_back({TrialKind::Precision, &TrialData::probes});
    runs.push_back({TrialKind::Bounded, &TrialData::general});
    if (!traits.assumesFinite)
      addSpecialValueRuns();
    for (size_t side : {0, 1}) {
      const RangeValues values(problem, side, traits);
      for (int run = 0; run < values.runs(); ++run)
        runs.push_back({TrialKind::Range,
                        [=](const TrialData &data) { return data.range(side, values, run); }});
    }
  }

  void addSpecialValueRuns() {
    auto isFloatSide = [&](size_t side) {
      return isFloat((side == 0 ? problem.lhs : problem.rhs).type);
    };
    for (size_t side : {0, 1})
      if (isFloatSide(side))
        runs.push_back({TrialKind::SpecialValues,
                        [side](const TrialData &data) { return data.specials(side); }});
    for (size_t side : {0, 1})
      if (isFloatSide(side) && TrialData(problem, seed, 0).needsZeroRun(side))
        runs.push_back({TrialKind::SpecialValues,
                        [side](const TrialData &data) { return data.specialsTimesZero(side); }});
  }

  void addOperandRuns() {
    const std::vector<size_t> operands = TrialData(problem, seed, 0).floatOperands();
    if (!operands.empty() && !traits.assumesFinite)
      runs.push_back({TrialKind::SpecialValues, &TrialData::specialOperands});
    for (const size_t input : operands) {
      const RangeValues values(problem, input, traits);
      for (int run = 0; run < values.runs(); ++run)
        runs.push_back({TrialKind::Range, [=](const TrialData &data) {
                          return data.operandRange(input, values, run);
                        }});
    }
  }

  void addRoundingRuns() {
    const TrialData any(problem, seed, 0);
    for (const Tie &tie : any.ties())
      for (int run = 0; run < any.runsFor(tie); ++run)
        runs.push_back(
            {TrialKind::Rounding, [=](const TrialData &data) { return data.tied(tie, run); }});
  }

  Problem problem;
  uint64_t seed;
  DeviceTraits traits;
  std::vector<GivenTensor> tensors;
  int64_t period;
  std::vector<Run> runs;
};

} // namespace
} // namespace tilecheck::oracle

namespace tilecheck {

std::string_view toString(TrialKind kind) {
  static constexpr std::array names{"exact", "precision", "bounded", "special-values",
                                    "range", "rounding",  "given"};
  return names[static_cast<size_t>(kind)];
}

std::unique_ptr<TrialPlan> planTrials(const Problem &problem, uint64_t seed,
                                      const DeviceTraits &traits, std::vector<GivenTensor> given) {
  return std::make_unique<oracle::Plan>(problem, seed, traits, std::move(given));
}

} // namespace tilecheck
