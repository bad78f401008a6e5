#include "reports/Completeness.h"

#include <gmock/gmock.h>

namespace tilecheck {
namespace {

using enum Demand;
using testing::HasSubstr;

Completeness runOf(Demand demand, int passes, const std::vector<Cause> &unjudged = {}) {
  Completeness run{demand};
  for (int count = 0; count < passes; ++count)
    run.add({.outcome = {Verdict::Pass}});
  for (const Cause cause : unjudged)
    run.add({.outcome = outcomeOf(unsupported(cause, ""), Stage::Run)});
  return run;
}

TEST(Completeness, ACampaignMayLeaveOneKernelInAHundredAndACheckNone) {
  EXPECT_TRUE(runOf(Campaign, 99, {Cause::TimeLimit}).isComplete());
  EXPECT_EQ(runOf(Campaign, 98, {Cause::TimeLimit}).describeGaps(),
            "1 of 99 kernels could not be judged, which is over 1% (1 time-limit)");
  EXPECT_FALSE(runOf(Everything, 999, {Cause::TimeLimit}).isComplete());
  EXPECT_TRUE(runOf(Anything, 1, {Cause::TimeLimit}).isComplete());
}

TEST(Completeness, NothingExcusesABrokenHarnessOrAnEmptyRun) {
  for (const Demand demand : {Everything, Campaign, Anything}) {
    EXPECT_THAT(runOf(demand, 999, {Cause::HarnessFailure}).describeGaps(),
                HasSubstr("the harness failed"));
    EXPECT_FALSE(runOf(demand, 0, {Cause::DeviceLimit}).isComplete());
    Completeness compiled = runOf(demand, 0);
    compiled.add({.outcome = {Verdict::Compiled}});
    EXPECT_EQ(compiled.describeGaps(), "it judged nothing");
  }
}

TEST(Completeness, AFailureDoesNotExcuseTheTrialsThatBrokeOffAfterIt) {
  ResultRecord failure{.outcome = outcomeOf({Verdict::Nan}, Stage::Run, "exact")};
  failure.addLaterEvent(unsupported(Cause::TimeLimit, ""));
  Completeness run = runOf(Campaign, 1);
  run.add(failure);
  EXPECT_EQ(run.describeGaps(),
            "1 of 2 kernels could not be judged in full, which is over 1% (1 time-limit)");
  failure.addLaterEvent(unsupported(Cause::HarnessFailure, ""));
  run.add(failure);
  EXPECT_TRUE(run.harnessFailed());
}

TEST(Completeness, EveryOmissionIsAGapUnlessItIsAllowed) {
  for (const Omissions omissions : {Omissions{1, 0, 0}, Omissions{0, 1, 0}, Omissions{0, 0, 1}})
    for (const Demand demand : {Everything, Campaign, Anything}) {
      Completeness run = runOf(demand, 1);
      run.omissions = omissions;
      EXPECT_EQ(run.isComplete(), demand == Anything);
    }
}

} // namespace
} // namespace tilecheck
