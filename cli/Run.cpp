#include "cli/Run.h"

#include "cli/Progress.h"
#include "cli/common/Printing.h"
#include "fuzz/Cells.h"
#include "fuzz/Triage.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tilecheck::cli {
namespace {

void printFinding(const Finding &finding, bool json) {
  if (json) {
    fmt::print("{}\n", toJsonText(finding));
    return;
  }
  const Request &request = finding.shrunk.request;
  const char *caveat = finding.reproduced ? " (not fully shrunk)" : " (it did not fail again)";
  fmt::print("finding {} on {} {}{}\n  problem: {}\n", finding.id, request.target, request.path,
             finding.minimal ? "" : caveat, request.problem);
  printDetails(finding.shrunk);
  fmt::print("  replay:  {}\n", finding.replay);
}

class Runner {
public:
  Runner(RunKind kind, const Cases &cases, const RunOptions &options)
      : kind(kind), cases(cases), options(options), cells(options.scope), folder(options.out),
        triage(folder, options.limits, options.shrinkSteps,
               std::filesystem::read_symlink("/proc/self/exe")) {}

  void add(const ResultRecord &record) {
    ++results;
    anyWatched |= record.waveInstructions > 0;
    version = record.subjectVersion.empty() ? version : record.subjectVersion;
    tally.add(record);
    if (kind == RunKind::Campaign) {
      folder.append(record);
      cells.add(record);
    }
    if (record.verdict == Verdict::Declined)
      firstDecline = firstDecline.value_or(record);
    const bool isNew = triage.isNew(record);
    if (options.json || isNew || record.verdict == Verdict::Unsupported ||
        (kind == RunKind::Named && record.verdict != Verdict::Declined))
      show([&] { printResult(record, options.json); });
    if (isNew) {
      progress.update(cases.progress(), "shrinking a failure");
      const Finding finding = triage.investigate(record);
      ++findings;
      show([&] { printFinding(finding, options.json); });
    }
    progress.update(cases.progress(),
                    fmt::format("{}; {:.1f} kernels/s", tally.toString(),
                                static_cast<double>(tally.judged()) / watch.seconds()));
  }

  ExitCode finish() {
    progress.hide();
    if (kind == RunKind::Campaign)
      reportCoverage();
    fmt::print(stderr, "{} kernel{} of {} judged{} in {:.1f} s: {}; {} finding{}{}\n",
               tally.judged(), tally.judged() == 1 ? "" : "s", subjectName(),
               anyWatched || tally.judged() == 0 || options.scope.common.command.empty()
                   ? tally.devices()
                   : " by their outputs alone",
               watch.seconds(), tally.toString(), findings, findings == 1 ? "" : "s",
               findings > 0 ? " in " + folder.path().string() : "");
    if (!options.caveat.empty())
      fmt::print(stderr, "{}\n", options.caveat);
    if (tally.count(Verdict::Declined) == results && firstDecline)
      fmt::print(stderr, "nothing was checked; {} declined on {}: {}\n", firstDecline->request.path,
                 firstDecline->request.target, firstDecline->reason);
    if (kind == RunKind::Campaign && tally.failures() == 0 && tally.judged() > 0 &&
        !tally.harnessFailed())
      return ExitCode::Clean;
    return exitCodeFor(tally);
  }

private:
  template <typename Print>
  void show(Print print) {
    progress.hide();
    print();
    std::fflush(stdout);
  }

  std::string subjectName() const {
    const Request &common = options.scope.common;
    if (common.subject == "iree")
      return "IREE " + version.substr(0, version.find(' '));
    return common.command.empty() ? "tilecheck's built-in compiler" : shellLine(common.command);
  }

  void reportCoverage() const {
    constexpr size_t mostShown = 8;
    const std::vector<std::string> missed = cells.neverReached();
    const std::filesystem::path file = folder.saveCoverage(cells.counts());
    fmt::print(stderr, "reached {} of {} cells, counted in {}\n",
               cells.counts().size() - missed.size(), cells.counts().size(), file.string());
    for (const std::string &name : std::span(missed).first(std::min(missed.size(), mostShown)))
      fmt::print(stderr, "  never reached: {}\n", name);
    if (missed.size() > mostShown)
      fmt::print(stderr, "  and {} more\n", missed.size() - mostShown);
  }

  RunKind kind;
  const Cases &cases;
  const RunOptions &options;
  CellCounts cells;
  OutputFolder folder;
  Triage triage;
  Progress progress;
  Stopwatch watch;
  Tally tally;
  std::string version;
  bool anyWatched = false;
  int64_t results = 0;
  int64_t findings = 0;
  std::optional<ResultRecord> firstDecline;
};

} // namespace

ExitCode run(RunKind kind, const Cases &cases, const RunOptions &options) {
  if (!options.emit.empty())
    return writeBundles(cases, options);
  Runner runner(kind, cases, options);
  checkInOrder(checkKernel, options.jobs, options.limits, cases.next,
               [&](const CheckOutcome &outcome) { runner.add(outcome.record); });
  return runner.finish();
}

} // namespace tilecheck::cli
