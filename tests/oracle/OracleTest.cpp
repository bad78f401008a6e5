#include "oracle/Oracle.h"
#include "oracle/Allowed.h"
#include "oracle/AllowedResults.h"
#include "oracle/HeldInput.h"
#include "oracle/Reference.h"
#include "oracle/TargetSums.h"
#include "oracle/TrialData.h"
#include "tests/support/NaiveKernel.h"
#include "tests/support/Problems.h"

#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace tilecheck {
namespace {

using enum TrialKind;
using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

/// The kinds of trial that a kernel in this style fails.
std::set<TrialKind> failures(const Problem &problem, const NaiveStyle &style) {
  const std::unique_ptr<TrialPlan> plan = planTrials(problem, 7);
  std::set<TrialKind> kinds;
  for (int index = 0; index < plan->size(); ++index) {
    const std::unique_ptr<Trial> trial = plan->trial(index);
    if (trial->judge(0, runNaively(problem, trial->inputs(), style)).verdict != Verdict::Pass)
      kinds.insert(plan->kind(index));
  }
  return kinds;
}

std::set<TrialKind> failures(const char *problem, const NaiveStyle &style) {
  return failures(parseProblem(problem), style);
}

TEST(Oracle, AgreesWithANaiveLoop) {
  forRandomProblems(3e4, [](const Problem &problem) {
    RC_ASSERT(failures(problem, {}).empty());
    RC_ASSERT(failures(problem, {.backwards = true, .multipliesPadding = true}).empty());
  });
}

TEST(Oracle, AgreesAcrossItsBlocks) {
  EXPECT_THAT(failures("m=520 n=2 k=515: f32[m,n] = f16[m,k] * f16[k,n]", {}), IsEmpty());
  EXPECT_THAT(failures("m=1 n=520 k=515: i32[n,m] = i8[m,k] * i8[n,k]", {}), IsEmpty());
}

TEST(Oracle, SumsAndBoundsMatchANaiveLoopAtAnyDensityAndMagnitude) {
  constexpr int64_t rows = 9;
  constexpr int64_t depth = 600;
  const Problem problem = parseProblem("m=9 n=9 k=600: f64[m,n] = f64[m,k] * f64[n,k]");
  // With 255, a block's sums just fit the f32 fast path. 4097 is too large for it, and 3.25 is not
  // an integer.
  for (const double largest : {255.0, 4097.0, 3.25})
    for (const std::array periods : {std::array{1, 1}, {7, 2}, {53, 2}, {3, 53}, {9999, 1}}) {
      auto valueOf = [&](int side, int64_t element) {
        const double value = (largest - static_cast<double>(element % 3)) * (element % 11 ? 1 : -1);
        return (element + side) % periods[side] == 0 ? value : 0;
      };
      oracle::Inputs inputs;
      for (const int side : {0, 1})
        inputs.push_back(oracle::byElement([=](int64_t at) { return valueOf(side, at); }));
      oracle::Values values(rows * rows);
      oracle::Values magnitudes = values;
      oracle::Values counts = values;
      for (int64_t point = 0; point < rows * rows; ++point)
        for (int64_t k = 0; k < depth; ++k) {
          const double term =
              valueOf(0, point / rows * depth + k) * valueOf(1, point % rows * depth + k);
          values[point] += term;
          magnitudes[point] += std::abs(term);
          counts[point] += term != 0;
        }
      const oracle::Sums sums =
          oracle::sumProducts(problem, oracle::wholeBox(problem), inputs, /*withBounds=*/true);
      EXPECT_EQ(std::tie(sums.values, sums.magnitudes, sums.termCounts),
                std::tie(values, magnitudes, counts))
          << largest << ", one in " << periods[0] << " and " << periods[1];
    }
}

/// A whole trial holds its inputs, and then takes shortcuts that a sampled trial cannot.
TEST(Oracle, HeldInputsGiveTheSameSumsAsGeneratedOnes) {
  forRandomProblems(1e5, [](const Problem &problem) {
    const oracle::TrialData data(problem, 7, 0);
    const bool hasSpecials = isFloat(problem.accumulator) && formatOf(problem.lhs.type).hasNan();
    for (const oracle::Inputs &generated :
         {data.fullRange(), hasSpecials ? data.specials(0) : data.irregular(0)}) {
      oracle::Inputs held;
      for (const NamedOperand &input : problem.inputs()) {
        Tensor tensor(input.operand->type, input.operand->shape());
        held.emplace_back(oracle::HeldInput(problem, input, generated[held.size()], tensor));
      }
      auto sumsOf = [&](const oracle::Inputs &inputs) {
        oracle::Sums sums =
            oracle::sumProducts(problem, oracle::wholeBox(problem), inputs, /*withBounds=*/true);
        // A NaN equals nothing.
        std::ranges::replace_if(sums.values, [](double sum) { return std::isnan(sum); }, 0.3);
        return sums;
      };
      RC_ASSERT(sumsOf(held) == sumsOf(generated));
    }
  });
}

TEST(Oracle, RowsOfAnyLengthAddUpToTheirTargetSum) {
  for (const int64_t length : {2, 37, 64, 1000}) {
    const Problem problem =
        parseProblem("m=5 k=" + std::to_string(length) + ": f32[m] = f32[m,k] * f32[k]");
    std::vector<int64_t> elements(length);
    std::iota(elements.begin(), elements.end(), 3 * length);
    const oracle::Values row = oracle::read(
        oracle::rowsWithSum({problem, problem.lhs}, -11, 15, 1, oracle::Noise(length)), elements);
    EXPECT_EQ(std::accumulate(row.begin(), row.end(), 0.0), -11) << length;
    EXPECT_THAT(row, testing::Not(testing::Contains(0))) << length;
  }
}

TEST(Oracle, TermsOfATargetSumAreShuffled) {
  // The second length needs 64-bit indices.
  for (const int64_t length : {int64_t{1000}, int64_t{3} << 30}) {
    const Problem problem =
        parseProblem("k=" + std::to_string(length) + ": f32[] = f32[k] * f32[k]");
    const oracle::Noise noise(5);
    const oracle::InputData data = oracle::rowsWithSum({problem, problem.lhs}, 0, 15, 1, noise);
    // For a target of 0, the terms that are shuffled to the places 2i and 2i + 1 cancel.
    std::map<int64_t, double> pairSums;
    std::map<int64_t, int> pairCounts;
    std::vector<int64_t> elements(std::min<int64_t>(length, 400000));
    std::iota(elements.begin(), elements.end(), 0);
    const oracle::Values values = oracle::read(data, elements);
    for (const int64_t term : elements) {
      pairSums[noise[0].shuffled(term, length) / 2] += values[term];
      ++pairCounts[noise[0].shuffled(term, length) / 2];
    }
    std::erase_if(pairSums, [&](const auto &pair) { return pairCounts[pair.first] < 2; });
    EXPECT_THAT(pairSums, testing::AllOf(testing::Not(IsEmpty()),
                                         testing::Each(testing::Pair(testing::_, 0))));
  }
}

TEST(Oracle, GivenDataMayHaveSpecialValuesAnywhere) {
  const Problem problem =
      parseProblem("m=4 k=3: f32[m] = f32[m,k] * f32[k] + f32[m] | scale f32[m] | bias f32[m]");
  for (size_t input = 0; input < problem.inputs().size(); ++input) {
    auto tensor =
        std::make_shared<Tensor>(ElementType::F32, problem.inputs()[input].operand->shape());
    for (int64_t element = 0; element < 3; ++element)
      tensor->set(element, std::array{0.1, input == 1 ? 0 : nan, -infinity}[element]);
    const std::unique_ptr<TrialPlan> plan = planTrials(problem, 7, {}, {{input, tensor}});
    const std::unique_ptr<Trial> trial = plan->trial(plan->size() - 1);
    EXPECT_EQ(trial->inputs()[input].get(0), 0.1F);
    EXPECT_NE(plan->trial(0)->inputs()[input].get(0), 0.1F);
    EXPECT_EQ(trial->judge(0, runNaively(problem, trial->inputs())).message, "");
    EXPECT_EQ(trial->judge(0, Tensor(ElementType::F32, {4})).verdict, Verdict::Mismatch);
  }
}

TEST(Oracle, AnInfiniteSumAllowsNanOnlyIfFiniteTermsCanOverflow) {
  const oracle::SumBound bound(ElementType::F16, {});
  EXPECT_TRUE(bound.around(-infinity, 180000, 2).contains(nan));
  EXPECT_FALSE(bound.around(-infinity, 180000, 2).contains(infinity));
  EXPECT_FALSE(bound.around(-infinity, 18000, 2).contains(nan));
}

TEST(Oracle, ExactTrialsAllowOneValue) {
  forRandomProblems(3e4, [](Problem problem) {
    problem.epilogue.clear();
    const std::unique_ptr<Trial> trial = planTrials(problem, 1)->trial(0);
    Tensor result = trial->expected(0);
    RC_ASSERT(trial->judge(0, result).wrongElements == 0);
    for (size_t byte = 0; byte < result.bytes().size(); byte += formatOf(result.type()).bytesOf(1))
      result.bytes()[byte] ^= std::byte{1};
    RC_ASSERT(trial->judge(0, result).wrongElements == result.size());
  });
}

TEST(Oracle, CatchesOneLostTermOf65537) {
  for (const char *problem :
       {"k=65537: f32[] = f32[k] * f32[k]", "k=65537: f32[] = bf16[k] * bf16[k] | to bf16"})
    for (int64_t term : {0, 1234, 40000, 65536})
      EXPECT_THAT(failures(problem, {.lostTerm = term}), Contains(Exact)) << problem << " " << term;
}

TEST(Oracle, CatchesOneLostTermBehindAClamp) {
  for (int64_t term = 0; term < 300; term += 13)
    EXPECT_THAT(
        failures("k=300: f32[] = f32[k] * f32[k] | bias 100 | max 0 | min 6", {.lostTerm = term}),
        Contains(Exact))
        << term;
}

TEST(Oracle, CatchesOneLostTermBehindAClampFarFromZero) {
  for (const char *problem : {"k=70: i32[] = i8[k] * i8[k] | max 200000 | min 500000",
                              "k=70: i32[] = i8[k] * i8[k] | min -200000",
                              "k=70: f32[] = i8[k] * i8[k] | bias -10000 | relu",
                              "k=70: f32[] = f16[k] * f16[k] | max 5000"})
    EXPECT_THAT(failures(problem, {.lostTerm = 69}), Contains(Exact)) << problem;
}

TEST(Oracle, NarrowAccumulatorsTakeSeveralRunsToCoverEveryTerm) {
  for (int64_t term = 0; term < 1000; term += 37)
    EXPECT_THAT(failures("k=1000: bf16[] = bf16[k] * bf16[k]", {.lostTerm = term}), Contains(Exact))
        << term;
  EXPECT_EQ(planTrials(parseProblem("k=1000: bf16[] = bf16[k] * bf16[k]"), 1)->termsCovered(), 1);
  EXPECT_EQ(planTrials(parseProblem("k=8160: bf16[] = bf16[k] * bf16[k]"), 1)->termsCovered(), 0.5);
}

TEST(Oracle, PrecisionTrialsCatchNarrowing) {
  constexpr auto matmul = "m=3 n=3 k=5: f32[m,n] = f32[m,k] * f32[k,n]";
  EXPECT_THAT(failures(matmul, {.narrowsInputsTo = ElementType::F16}), Contains(Precision));
  EXPECT_THAT(
      failures("m=3 n=3 k=5: f32[m,n] = f16[m,k] * f16[k,n]", {.narrowsSumsTo = ElementType::F16}),
      Contains(Precision));
  EXPECT_THAT(failures("n=8 k=2000: i32[n] = i8[k] * i8[k,n]", {.narrowsSumsTo = ElementType::F32}),
              ElementsAre(Precision));
}

TEST(Oracle, OnlySpecialValuesCatchMaskingByMultiplying) {
  EXPECT_THAT(failures("m=4 n=3 k=5: f32[m,n] = f32[m,k] * f32[k,n]", {.masksByMultiplying = true}),
              ElementsAre(SpecialValues));
}

TEST(Oracle, NoTrialLetsAStrayNanOrInfinityThrough) {
  forRandomProblems(3e4, [](const Problem &problem) {
    RC_PRE(isFloat(problem.accumulator));
    const std::unique_ptr<TrialPlan> plan = planTrials(problem, 1);
    for (int index = 0; index < plan->size(); ++index) {
      const std::unique_ptr<Trial> trial = plan->trial(index);
      Tensor result = trial->expected(0);
      for (int64_t element = 0; element < result.size(); ++element)
        result.set(element, element % 2 ? infinity : nan);
      if (plan->kind(index) != SpecialValues && plan->kind(index) != Range) {
        RC_ASSERT(trial->judge(0, result).verdict == Verdict::Nan);
        RC_ASSERT(trial->judge(0, result).wrongElements >= (result.size() + 1) / 2);
      }
    }
  });
}

/// Returns the allowed values of the dot product of two vectors.
oracle::Allowed allowedFor(const std::string &types, const oracle::Values &lhs,
                           const oracle::Values &rhs, const DeviceTraits &traits = {}) {
  const Problem problem = parseProblem("k=" + std::to_string(lhs.size()) + ": " + types);
  const oracle::Inputs inputs{oracle::byElement([=](int64_t at) { return lhs[at]; }),
                              oracle::byElement([=](int64_t at) { return rhs[at]; })};
  return oracle::allowedResults(problem, oracle::wholeBox(problem), inputs, traits,
                                /*likelyExact=*/false)
      .allowed.at(0);
}

constexpr auto halves = "f16[] = f16[k] * f16[k]";

TEST(Oracle, SumsAreExactIfEveryPartialSumFitsTheAccumulator) {
  const oracle::Allowed tiny = allowedFor(halves, {0x3p-20, 0x5p-20, 0x7p-20}, {3, 1, 1});
  EXPECT_EQ(std::pair(tiny.low, tiny.high), std::pair(0x15p-20, 0x15p-20));
  const oracle::Allowed below = allowedFor(halves, {0x3p-24, 0x5p-24, 0x7p-24}, {0.75, 0.75, 0.75});
  EXPECT_LT(below.low, below.high);
}

TEST(Oracle, ATieHasOneRightValueOnlyWhereSumsRoundToNearest) {
  const oracle::Values terms{2048, 1};
  EXPECT_TRUE(allowedFor(halves, terms, {1, 1}).contains(2048));
  EXPECT_FALSE(allowedFor(halves, terms, {1, 1}).contains(2050));
  EXPECT_TRUE(allowedFor(halves, {2048, 3}, {1, 1}, {.rounding = Rounding::SumsMayTruncate})
                  .contains(2050));
  // The sum may stay unrounded on its way into another step.
  EXPECT_TRUE(allowedFor(halves + std::string(" | to f32"), terms, {1, 1}).contains(2049));
}

TEST(Oracle, AnOverflowMayStopAtTheLargestValueOnlyWhereSumsMayTruncate) {
  EXPECT_FALSE(allowedFor(halves, {60000}, {4}).contains(65504));
  const oracle::Allowed truncated =
      allowedFor(halves, {60000}, {4}, {.rounding = Rounding::SumsMayTruncate});
  EXPECT_TRUE(truncated.contains(65504) && truncated.contains(infinity));
  EXPECT_FALSE(truncated.contains(0));
}

TEST(Oracle, SubnormalInputsMayBeFlushedOnlyIfTheDeviceFlushes) {
  constexpr auto mixed = "f32[] = f16[k] * f16[k]";
  EXPECT_FALSE(allowedFor(mixed, {0x1p-20, 1}, {1024, 1}).contains(1));
  const oracle::Allowed flushed =
      allowedFor(mixed, {0x1p-20, 1}, {1024, 1}, {.flushesSubnormals = true});
  EXPECT_TRUE(flushed.contains(1) && flushed.contains(1 + 0x1p-10));
  EXPECT_FALSE(flushed.contains(0.99));
}

TEST(Oracle, NoTrialOverflowsIfTheCompilerAssumesFiniteValues) {
  const auto plan =
      planTrials(parseProblem("m=9 n=9 k=9: f32[m,n] = f32[m,k] * f32[k,n] | bias f32[n] | to f16"),
                 1, {.assumesFinite = true});
  for (int index = 0; index < plan->size(); ++index) {
    const Tensor expected = plan->trial(index)->expected(0);
    for (int64_t element = 0; element < expected.size(); ++element)
      ASSERT_TRUE(std::isfinite(expected.get(element))) << toString(plan->kind(index));
  }
}

TEST(Oracle, TrialsDependOnlyOnTheSeed) {
  const Problem problem = parseProblem("k=50: f32[] = f32[k] * f32[k]");
  auto firstInput = [&](uint64_t seed) {
    const std::unique_ptr<Trial> trial = planTrials(problem, seed)->trial(0);
    return std::vector(trial->inputs()[0].bytes().begin(), trial->inputs()[0].bytes().end());
  };
  EXPECT_EQ(firstInput(1), firstInput(1));
  EXPECT_NE(firstInput(1), firstInput(2));
}

oracle::Allowed after(const std::string &epilogue, double sum, const DeviceTraits &traits = {}) {
  return oracle::applyEpilogue(parseProblem("k=1: f32[] = f32[k] * f32[k] | " + epilogue),
                               oracle::Allowed::exactly(sum), {}, traits);
}

TEST(Allowed, AProductMayBeFusedOrNot) {
  // (1 + 2^-23)·(1 + 2^-23) - (1 + 2^-22) is 2^-46, or 0 if the product is rounded first.
  const oracle::Allowed allowed = after("scale 1.00000012 | bias -1.00000024", 1 + 0x1p-23);
  EXPECT_EQ(allowed.low, 0);
  EXPECT_EQ(allowed.high, 0x1p-46);
}

TEST(Allowed, TheKindOfMaxDecidesWhatANanBecomes) {
  EXPECT_TRUE(after("max 2", nan).contains(nan));
  EXPECT_FALSE(after("max 2", nan).contains(2));
  EXPECT_TRUE(after("maxnum 2", nan).contains(2));
  EXPECT_FALSE(after("maxnum 2", nan).contains(nan));
}

TEST(Allowed, SubnormalsMayBeFlushedOnlyIfTheDeviceFlushes) {
  EXPECT_FALSE(after("to f16", 0x1p-20).contains(0));
  EXPECT_TRUE(after("to f16", 0x1p-20, {.flushesSubnormals = true}).contains(0));
}

} // namespace
} // namespace tilecheck
