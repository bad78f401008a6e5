// Kernels checked a second and where the time goes, for a campaign and for a suite; and the
// wave-instructions that each kernel of the suite executes.
#include "cli/Inputs.h"
#include "core/config/Paths.h"
#include "fuzz/CheckKernel.h"
#include "reports/Tally.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

namespace tilecheck {
namespace {

struct StageName {
  const char *name;
  double StageTimes::*seconds;
};

constexpr std::array stages{
    StageName{"MLIR", &StageTimes::mlir},     StageName{"LLVM", &StageTimes::llvm},
    StageName{"lld", &StageTimes::link},      StageName{"decoding", &StageTimes::load},
    StageName{"emulating", &StageTimes::run}, StageName{"oracle", &StageTimes::oracle},
};

Scope everyPath(std::vector<std::string> targets) {
  return {.targets = std::move(targets), .paths = pathNames()};
}

/// Returns the results, which mean something only if they are passes.
std::vector<ResultRecord> measure(const std::string &title, const Cases &cases, int jobs) {
  std::vector<ResultRecord> records;
  Tally tally;
  StageTimes total;
  const Stopwatch watch;
  checkInOrder(checkKernel, jobs, {}, cases.next, [&](const CheckOutcome &outcome) {
    tally.add(outcome.record);
    if (outcome.record.verdict != Verdict::Declined)
      records.push_back(outcome.record);
    for (const StageName &stage : stages)
      total.*stage.seconds += outcome.times.*stage.seconds;
  });
  const double seconds = watch.seconds();
  const auto kernels = static_cast<double>(tally.judged());
  fmt::print("{}: {} in {:.1f} s on {} workers, {:.1f} kernels a second\n", title, tally.toString(),
             seconds, jobs, kernels / seconds);
  double rest = seconds * jobs;
  auto printShare = [&](const char *name, double spent) {
    fmt::print("  {:<10} {:8.1f} ms a kernel {:5.1f}%\n", name, 1e3 * spent / kernels,
               100 * spent / (seconds * jobs));
    rest -= spent;
  };
  for (const StageName &stage : stages)
    printShare(stage.name, total.*stage.seconds);
  printShare("the rest", rest);
  std::fflush(stdout);
  return records;
}

int run(int argc, char **argv) {
  CampaignPlan plan{.seed = 1, .cases = 100};
  std::string suite = TILECHECK_SOURCE_DIR "/suites/models/resnet50";
  int jobs = availableProcessors();
  CLI::App app("Measures tilecheck on the emulator.");
  app.add_option("--cases", *plan.cases, "Problems in the campaign")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  app.add_option("--suite", suite,
                 "The problems whose instructions are counted (default ResNet-50)");
  app.add_option("-j,--jobs", jobs, "Worker processes")->check(CLI::Range(1, 1024));
  CLI11_PARSE(app, argc, argv);

  const Cases layers = listedCases(everyPath({"gfx942", "gfx1201"}), cli::readInputs({suite}));
  const std::vector<ResultRecord> campaign =
      measure("campaign", campaignCases(everyPath(architectureNames()), plan), jobs);
  const std::vector<ResultRecord> kernels = measure("suite", layers, jobs);
  fmt::print("wave-instructions in one run:\n");
  for (const ResultRecord &record : kernels)
    fmt::print("  {:>11} {:<8} {:<8} {}\n", record.waveInstructions, record.request.target,
               record.request.path,
               record.request.source.substr(record.request.source.rfind('/') + 1));
  auto passed = [](const ResultRecord &record) { return record.verdict == Verdict::Pass; };
  return std::ranges::all_of(campaign, passed) && std::ranges::all_of(kernels, passed) ? 0 : 1;
}

} // namespace
} // namespace tilecheck

int main(int argc, char **argv) {
  try {
    return tilecheck::run(argc, argv);
  } catch (const std::exception &error) {
    std::fprintf(stderr, "tilecheck-bench: %s\n", error.what());
    return 2;
  }
}
