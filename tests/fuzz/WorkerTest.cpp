#include "fuzz/run/CheckKernel.h"
#include "fuzz/run/WorkerPool.h"

#include <gmock/gmock.h>

namespace tilecheck {
namespace {

using testing::HasSubstr;

Request matmulRequest(std::vector<std::string> faults = {}) {
  return {.problem = "m=20 n=20 k=20: f32[m,n] = f16[m,k] * f16[k,n]",
          .place = {.target = "gfx942"},
          .compiler = {.faults = std::move(faults)},
          .path = "mma"};
}

TEST(Worker, AnAbortCostsOneKernelAndKeepsItsConfigAndMessage) {
  Worker worker(checkKernel, {});
  const ResultRecord record = worker.check(matmulRequest({"abort-compiler"})).record;
  EXPECT_EQ(record.outcome.verdict, Verdict::Crash);
  EXPECT_THAT(record.outcome.message, HasSubstr("cannot place a shared buffer"));
  EXPECT_THAT(record.config, HasSubstr("MFMA"));
  EXPECT_EQ(worker.check(matmulRequest()).record.outcome.verdict, Verdict::Pass);
}

TEST(Worker, AKernelThatIsOnlySlowIsNotBlamed) {
  Request large = matmulRequest();
  large.problem = "m=2048 n=2048 k=2048: f32[m,n] = f16[m,k] * f16[k,n]";
  large.path = "generic";
  large.full = true;
  const ResultRecord record = Worker(checkKernel, {.seconds = 3}).check(large).record;
  EXPECT_EQ(record.outcome.verdict, Verdict::Unsupported);
  EXPECT_THAT(record.outcome.message, HasSubstr("the harness had not finished after 3 s"));
}

TEST(Worker, AKernelOnAGpuIsBlamedForCrashingOrHanging) {
  auto verdictOf = [](void (*kernel)()) {
    auto check = [=](const Request &request, const CheckOptions &options) {
      options.onSwitch(Executing::Kernel, {request});
      kernel();
      return CheckResult{};
    };
    return Worker(check, {.seconds = 3}).check({}).record.outcome.verdict;
  };
  EXPECT_EQ(verdictOf(std::abort), Verdict::Crash);
  EXPECT_EQ(verdictOf([] { pause(); }), Verdict::Timeout);
}

TEST(Worker, AFailureOutlastsALaterTrialThatNeverEnds) {
  auto check = [](const Request &request, const CheckOptions &options) {
    options.onSwitch(Executing::Harness,
                     {request, "", outcomeOf({Verdict::Nan}, Stage::Run, "exact")});
    pause();
    return CheckResult{};
  };
  const Outcome outcome = Worker(check, {.seconds = 1}).check({}).record.outcome;
  EXPECT_EQ(outcome.verdict, Verdict::Nan);
  EXPECT_EQ(outcome.failures, (Failures{{"exact", "", Verdict::Nan}}));
  EXPECT_EQ(outcome.gap, Cause::TimeLimit);
}

TEST(Worker, RunningOutOfMemoryIsNotBlamed) {
  if (__has_feature(address_sanitizer))
    GTEST_SKIP() << "there is no memory cap under AddressSanitizer";
  Request large = matmulRequest();
  large.problem = "m=16384 n=16384 k=1: f32[m,n] = f16[m,k] * f16[k,n]";
  large.full = true;
  const ResultRecord record = Worker(checkKernel, {.memoryBytes = 512 << 20}).check(large).record;
  EXPECT_EQ(record.outcome.verdict, Verdict::Unsupported);
  EXPECT_THAT(record.outcome.message, HasSubstr("512 MiB"));
}

TEST(Worker, IsReplacedIfItLeaksButNotIfItFreesItsMemory) {
  if (__has_feature(address_sanitizer))
    GTEST_SKIP() << "AddressSanitizer holds on to freed memory";
  auto isReplaced = [](bool leaks) {
    auto check = [=](const Request &request, const CheckOptions &) {
      static std::string block;
      block.assign(400 << 20, 'x');
      if (!leaks)
        std::string().swap(block);
      return CheckResult{{request, std::to_string(getpid())}};
    };
    Worker worker(check, {});
    const std::string first = worker.check({}).record.config;
    return worker.check({}).record.config != first;
  };
  EXPECT_TRUE(isReplaced(/*leaks=*/true));
  EXPECT_FALSE(isReplaced(/*leaks=*/false));
}

TEST(Worker, AFailureOfTheHarnessIsMarked) {
  Request broken = matmulRequest();
  broken.place.target = "none";
  const ResultRecord record = Worker(checkKernel, {}).check(broken).record;
  EXPECT_EQ(record.outcome.verdict, Verdict::Unsupported);
  EXPECT_TRUE(record.outcome.harnessFailed());
}

TEST(WorkerPool, OutcomesComeInTheOrderAsked) {
  const std::vector requests{matmulRequest(), matmulRequest({"abort-compiler"}),
                             matmulRequest({"endless-kernel"}), matmulRequest({"abort-compiler"}),
                             matmulRequest()};
  auto next = requests.begin();
  std::vector<Verdict> verdicts;
  checkInOrder(
      checkKernel, 3, {},
      [&] { return next == requests.end() ? std::nullopt : std::optional(*next++); },
      [&](const CheckResult &result) { verdicts.push_back(result.record.outcome.verdict); });
  using enum Verdict;
  EXPECT_THAT(verdicts, testing::ElementsAre(Pass, Crash, Timeout, Crash, Pass));
}

} // namespace
} // namespace tilecheck
