#include "cli/Run.h"

#include "cli/Progress.h"
#include "cli/common/Printing.h"
#include "fuzz/Cells.h"
#include "fuzz/CheckKernel.h"
#include "fuzz/OpenRun.h"
#include "fuzz/triage/Grouping.h"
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
        folder(options.out), triage(folder, checkerInWorker(options.limits), options.shrinkSteps) {
    if (!isCampaign && options.hasOut)
      openOwnStore();
  }

  /// Those of this subject, unless an earlier sitting of the run has replayed them.
  void replayKnownFindings() {
    // An earlier run may have been killed between storing a failure and looking into it.
    rememberFindings();
    for (const Run &each : store->runs())
      if (each.subject == run.subject && each.number != run.number)
        triageFailures(each.number);
    int64_t ordinal = 0;
    const History before = readHistory(*store);
    for (const Finding &finding : store->findings())
      replay(before.finding(finding.id), {replayCase, ordinal++});
    rememberFindings();
    for (const TrackedFinding &tracked : readHistory(*store).findings) {
      const auto sighting = std::ranges::find(tracked.sightings, run.number, &Sighting::run);
      if (sighting != tracked.sightings.end() && sighting->fails)
        show(tracked);
      else if (sighting != tracked.sightings.end() && sighting != tracked.sightings.begin() &&
               sighting[-1].fails)
        say(fmt::format("{} is fixed", tracked.finding.id));
    }
    triageFailures(run.number);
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
    checkInOrder(checkKernel, options.jobs, options.limits, next, [&](const CheckResult &result) {
      const auto [number, isLast] = positions.front();
      positions.pop_front();
      unsaved.emplace_back(Slot{number, ordinal}, result.record);
      ordinal = isLast ? 0 : ordinal + 1;
      count(result.record);
      run.nextCase = number + 1;
      run.seconds = secondsBefore + watch.seconds();
      fraction = cases.progress();
      if (!isCampaign)
        show(result.record);
      if (!store && isFinding(result.record.outcome.verdict))
        openOwnStore();
      if (store && (isLast || !isCampaign))
        save();
      progress.update(fraction, fmt::format("{}; {:.1f} kernels/s", done.tally(),
                                            static_cast<double>(done.judged()) / watch.seconds()));
    });
  }

  ExitCode finish(int64_t shard) {
    progress.hide();
    LeftOut leftOut = options.leftOut;
    leftOut.addDeclined(declined);
    done.omissions = run.omissions = leftOut.omissions;
    run.finishedShards = {shard};
    if (store)
      store->updateRun(run);
    if (isCampaign)
      reportCoverage();
    say(fmt::format("{} of {} judged{} in {:.1f} s: {}; {}{}", counted(done.judged(), "kernel"),
                    subjectName(), done.devices(), watch.seconds(), done.tally(),
                    counted(std::ssize(shown), "finding"),
                    shown.empty() ? "" : " in " + folder.path().string()));
    leftOut.print();
    return isCampaign ? concludeCampaign() : concludeRun(done, done.failures() > 0);
  }

private:
  void openOwnStore() {
    store = &own.emplace(folder, Store::Opening::OrNew);
    run = describeRun("check", options.scope, options.limits.seconds);
    run.allowsUnjudged = options.allowsUnjudged;
    store->addRun(run);
    rememberFindings();
  }

  /// A check takes no notice of the findings that only other checks have made, and replaces them.
  void rememberFindings() {
    const History history = readHistory(*store);
    auto isOfCampaign = [&](const Sighting &sighting) {
      return sighting.run < 1 || history.runs.at(sighting.run - 1).run.isCampaign();
    };
    std::deque<Triage::Known> known;
    for (const Finding &finding : store->findings()) {
      const std::vector<Sighting> &sightings = history.finding(finding.id).sightings;
      const auto own = std::ranges::find(sightings, run.number, &Sighting::run);
      const bool isSeen = own != sightings.end();
      if (isCampaign || std::ranges::any_of(sightings, isOfCampaign))
        known.push_back(
            {finding, !(isSeen ? *own : sightings.back()).fails, isSeen ? own->hits : 0});
    }
    triage.remember(std::move(known));
  }

  /// A kernel that now fails in another way is stored in `slot`, as any other failure is.
  void replay(const TrackedFinding &tracked, Slot slot) {
    const Finding &finding = tracked.finding;
    if (finding.shrunk.request.subject != run.subject || tracked.statusIn(run.number))
      return;
    progress.update(0, "replaying " + finding.id);
    const Triage::Replay replayed = triage.replay(finding, options.scope.common);
    store->write([&] {
      // News that nobody has been told is told now, even if it cannot be confirmed.
      if (replayed.fails || tracked.isUnreported)
        store->addSighting(finding.id, {run.number, replayed.fails.value_or(true)});
      if (replayed.otherFailure)
        store->addResult(run.number, slot, *replayed.otherFailure);
    });
    if (replayed.otherFailure) {
      say(fmt::format("the kernel of {} fails in another way too", finding.id));
      if (options.json)
        show(*replayed.otherFailure);
    } else if (!replayed.fails) {
      say(fmt::format("{} could not be replayed, and stays as it was", finding.id));
    }
  }

  void count(const ResultRecord &record) {
    version = record.subjectVersion.empty() ? version : record.subjectVersion;
    done.add(record);
    if (!isCampaign)
      declined.add(record);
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
      if (isCampaign && (options.json || record.outcome.unjudgedCause() != Cause::None))
        show(record);
    triageFailures(run.number);
  }

  void triageFailures(int64_t number) {
    while (const auto failure = store->nextUntriaged(number)) {
      const Finding *known = triage.recognise(failure->second);
      if (!known)
        progress.update(fraction, "shrinking a failure");
      const auto [finding, isNew] =
          known ? Triage::Investigated{*known, false} : triage.investigate(failure->second);
      store->write([&] {
        if (isNew && !store->sightings().contains(finding.id))
          joinIfNews(*store, number, finding);
        if (!known)
          store->saveFinding(finding);
        store->assign(number, failure->first, finding.id);
      });
      if (number == run.number && !shown.contains(finding.id))
        show(readHistory(*store).finding(finding.id));
    }
  }

  void say(const std::string &line) {
    progress.hide();
    printLine(stderr, "{}", line);
  }

  void show(const ResultRecord &record) {
    if (!options.json && record.outcome.verdict == Verdict::Declined)
      return;
    progress.hide();
    printResult(record, options.json);
    std::fflush(stdout);
  }

  void show(const TrackedFinding &tracked) {
    shown.insert(tracked.finding.id);
    progress.hide();
    if (options.json || !isCampaign || needsAttention(tracked.status()))
      printFinding(tracked, options.json);
    else
      say(fmt::format("{} is {}", tracked.finding.id,
                      tracked.status() == Status::Known
                          ? "known"
                          : "a duplicate of " + tracked.decision.duplicateOf));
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
  ExitCode concludeCampaign() {
    using enum Status;
    const History history = readHistory(*store);
    Completeness whole = store->completenessOf(run);
    // The other shards are the concern of `merge`.
    whole.shards = 1;
    auto count = [&](Status status) { return history.countIn(run.number, status); };
    say(fmt::format("run {}: {}; {} new, {} regressed, {} known, {} fixed{}", run.number,
                    whole.tally(), count(New), count(Regressed), count(Known), count(Fixed),
                    count(Duplicate) > 0 ? ", " + counted(count(Duplicate), "duplicate") : ""));
    return concludeRun(whole, count(New) + count(Regressed) > 0);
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
  Progress progress;
  double fraction = 0;
  Stopwatch watch;
  /// Of this sitting.
  Completeness done{.demand = options.allowsUnjudged ? Demand::Anything : Demand::Everything};
  DeclinedProblems declined;
  std::string version = run.version;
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
