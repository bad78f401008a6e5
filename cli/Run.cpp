#include "cli/Run.h"

#include "cli/Progress.h"
#include "cli/common/Printing.h"
#include "fuzz/Cells.h"
#include "fuzz/OpenRun.h"
#include "fuzz/triage/Triage.h"
#include "reports/Shell.h"

#include <fmt/format.h>

#include <utility>

namespace tilecheck::cli {
namespace {

class Runner {
public:
  /// `campaign` is null for problems that were named.
  Runner(Store *campaign, Run run, const RunOptions &options)
      : options(options), isCampaign(campaign != nullptr), store(campaign), run(std::move(run)),
        folder(options.out), triage(folder, options.limits, options.shrinkSteps) {
    if (!isCampaign && options.hasOut)
      openOwnStore();
  }

  /// Those of this subject, unless an earlier sitting of the run has replayed them.
  void replayKnownFindings() {
    for (const TrackedFinding &tracked : readHistory(*store).findings) {
      const Finding &finding = tracked.finding;
      if (finding.shrunk.request.subject != run.subject || tracked.statusIn(run.number))
        continue;
      progress.update(0, "replaying " + finding.id);
      if (const std::optional<bool> fails = triage.stillFails(finding, options.scope.common))
        store->addSighting(finding.id, {run.number, *fails});
      else
        say(fmt::format("{} could not be replayed, and stays as it was", finding.id));
    }
    const History history = readHistory(*store);
    for (const Finding &finding : store->findings()) {
      const TrackedFinding &tracked = history.finding(finding.id);
      const auto sighting = std::ranges::find(tracked.sightings, run.number, &Sighting::run);
      const bool isSeen = sighting != tracked.sightings.end();
      triage.remember({finding, !(isSeen ? *sighting : tracked.sightings.back()).fails,
                       isSeen ? sighting->hits : 0});
      if (isSeen && sighting->fails)
        show(tracked);
      else if (isSeen && sighting != tracked.sightings.begin() && sighting[-1].fails)
        say(fmt::format("{} is fixed", finding.id));
    }
    // An earlier run may have been killed between storing a failure and looking into it.
    for (const Run &each : store->runs())
      if (each.subject == run.subject)
        triageFailures(each.number);
  }

  void check(const Cases &cases) {
    const double secondsBefore = run.seconds;
    watch = {};
    // For each kernel in hand: its case, and whether it is that case's last.
    std::deque<std::pair<int64_t, bool>> positions;
    auto next = [&] {
      std::optional<Request> request = cases.next();
      positions.push_back(cases.position());
      return request;
    };
    int64_t ordinal = 0;
    checkInOrder(checkKernel, options.jobs, options.limits, next, [&](const CheckOutcome &outcome) {
      const auto [number, isLast] = positions.front();
      positions.pop_front();
      unsaved.emplace_back(Slot{number, ordinal}, outcome.record);
      ordinal = isLast ? 0 : ordinal + 1;
      count(outcome.record);
      run.nextCase = number + 1;
      run.seconds = secondsBefore + watch.seconds();
      fraction = cases.progress();
      if (!isCampaign)
        show(outcome.record);
      if (!store && isFinding(outcome.record.verdict))
        openOwnStore();
      if (store && (isLast || !isCampaign))
        save();
      progress.update(fraction, fmt::format("{}; {:.1f} kernels/s", tally.toString(),
                                            static_cast<double>(tally.judged()) / watch.seconds()));
    });
  }

  ExitCode finish(int64_t shard) {
    progress.hide();
    run.finishedShards = {shard};
    if (store)
      store->updateRun(run);
    if (isCampaign)
      reportCoverage();
    const bool isUnwatched =
        !anyWatched && tally.judged() > 0 && !options.scope.common.command.empty();
    fmt::print(stderr, "{} kernel{} of {} judged{} in {:.1f} s: {}; {} finding{}{}\n",
               tally.judged(), tally.judged() == 1 ? "" : "s", subjectName(),
               isUnwatched ? " by their outputs alone" : tally.devices(), watch.seconds(),
               tally.toString(), shown.size(), shown.size() == 1 ? "" : "s",
               shown.empty() ? "" : " in " + folder.path().string());
    if (!options.caveat.empty())
      say(options.caveat);
    if (tally.count(Verdict::Declined) == results && firstDecline)
      say(fmt::format("nothing was checked; {} declined on {}: {}", firstDecline->request.path,
                      firstDecline->request.target, firstDecline->reason));
    return isCampaign ? judgeWholeRun() : exitCodeFor(tally);
  }

private:
  void openOwnStore() {
    store = &own.emplace(folder, Store::Opening::OrNew);
    run = describeRun("check", options.scope, options.limits.seconds);
    store->addRun(run);
  }

  void count(const ResultRecord &record) {
    ++results;
    anyWatched |= record.waveInstructions > 0;
    version = record.subjectVersion.empty() ? version : record.subjectVersion;
    tally.add(record);
    if (record.verdict == Verdict::Declined)
      firstDecline = firstDecline.value_or(record);
  }

  void save() {
    store->write([&] {
      CellCounts cells;
      for (const auto &[slot, record] : unsaved) {
        store->addResult(run.number, slot, record);
        countCells(record, cells);
      }
      store->addCoverage(run.number, cells);
      store->updateRun(run);
    });
    for (const auto &[slot, record] : std::exchange(unsaved, {}))
      if (isCampaign && (options.json || record.verdict == Verdict::Unsupported))
        show(record);
    triageFailures(run.number);
  }

  void triageFailures(int64_t number) {
    while (const auto failure = store->nextUntriaged(number)) {
      const Finding *known = triage.recognise(failure->second);
      if (!known)
        progress.update(fraction, "shrinking a failure");
      const Finding &finding = known ? *known : triage.investigate(failure->second);
      store->write([&] {
        if (!known)
          store->saveFinding(finding);
        store->assign(number, failure->first, finding.id);
      });
      if (!shown.contains(finding.id))
        show(readHistory(*store).finding(finding.id));
    }
  }

  void say(const std::string &line) {
    progress.hide();
    fmt::print(stderr, "{}\n", line);
  }

  void show(const ResultRecord &record) {
    if (!options.json && record.verdict == Verdict::Declined)
      return;
    progress.hide();
    printResult(record, options.json);
    std::fflush(stdout);
  }

  void show(const TrackedFinding &tracked) {
    shown.insert(tracked.finding.id);
    hasNews |= needsAttention(tracked.status());
    progress.hide();
    if (options.json || !isCampaign || needsAttention(tracked.status()))
      printFinding(tracked, options.json);
    else
      say(fmt::format("{} is {}", tracked.finding.id,
                      tracked.status() == Status::Known ? "known" : "a duplicate"));
    std::fflush(stdout);
  }

  std::string subjectName() const {
    const Request &common = options.scope.common;
    if (common.subject == "iree")
      return "IREE " + version.substr(0, version.find(' '));
    return common.command.empty() ? "tilecheck's built-in compiler" : shellLine(common.command);
  }

  void reportCoverage() {
    constexpr size_t mostShown = 8;
    const CellCounts all = store->coverage();
    CellCounts cells = store->coverage(run.number);
    const size_t reachedNow = cells.size() - neverReached(cells).size();
    for (auto &[cell, count] : cells)
      count = all.at(cell);
    const std::vector<std::string> missed = neverReached(cells);
    say(fmt::format("reached {} of {} cells, and {} with earlier runs", reachedNow, cells.size(),
                    cells.size() - missed.size()));
    for (const std::string &name : std::span(missed).first(std::min(missed.size(), mostShown)))
      say("  never reached: " + name);
    if (missed.size() > mostShown)
      say(fmt::format("  and {} more, which `tilecheck report` shows", missed.size() - mostShown));
  }

  /// Earlier sittings count too.
  ExitCode judgeWholeRun() {
    using enum Status;
    const History history = readHistory(*store);
    const CountedRun whole{run, store->countsOf(run.number)};
    auto count = [&](Status status) { return history.countIn(run.number, status); };
    say(fmt::format("run {}: {}; {} new, {} regressed, {} known, {} fixed", run.number,
                    whole.tally(), count(New), count(Regressed), count(Known) + count(Duplicate),
                    count(Fixed)));
    if (hasNews || count(New) + count(Regressed) > 0)
      return ExitCode::Findings;
    return whole.judged() == 0 || whole.count("harness_failed") > 0 ? ExitCode::NotChecked
                                                                    : ExitCode::Clean;
  }

  const RunOptions &options;
  bool isCampaign;
  std::optional<Store> own;
  Store *store;
  Run run;
  OutputFolder folder;
  Triage triage;
  std::vector<std::pair<Slot, ResultRecord>> unsaved;
  std::set<std::string> shown;
  bool hasNews = false;
  Progress progress;
  double fraction = 0;
  Stopwatch watch;
  /// Of this sitting.
  Tally tally;
  std::string version = run.version;
  bool anyWatched = false;
  int64_t results = 0;
  std::optional<ResultRecord> firstDecline;
};

} // namespace

ExitCode runNamed(const Cases &cases, const RunOptions &options) {
  Runner runner(nullptr, {}, options);
  runner.check(cases);
  return runner.finish(0);
}

ExitCode runCampaign(Store &store, const Run &run, const CampaignPlan &plan,
                     const RunOptions &options) {
  Runner runner(&store, run, options);
  runner.replayKnownFindings();
  runner.check(campaignCases(options.scope, plan));
  return runner.finish(plan.shard);
}

} // namespace tilecheck::cli
