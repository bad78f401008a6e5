// The commit gate: fixed kernels, judged against a file of expectations or against another IREE.
#include "cli/Commands.h"
#include "cli/Inputs.h"
#include "cli/Progress.h"
#include "cli/common/Printing.h"
#include "core/problem/Errors.h"
#include "core/result/OwnProgram.h"
#include "fuzz/CheckKernel.h"
#include "fuzz/gate/Expectations.h"
#include "reports/Files.h"
#include "reports/Shell.h"
#include "reports/Symptom.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <set>

namespace tilecheck::cli {
namespace {

namespace fs = std::filesystem;
using Key = Expectations::key_type;

constexpr int64_t builtinCases = 40;
constexpr int64_t externalCases = 12;
const Expectation absent{"declined"};

Key keyOf(const Request &request) { return {request.problem, placeOf(request)}; }

fs::path suitesFolder() { return fs::weakly_canonical(ownPrefix() / "share/tilecheck/suites"); }

std::string checkCommand(const Request &request) {
  std::vector<std::string> words{"tilecheck",  "check",        request.problem,
                                 "--target",   request.target, "--path",
                                 request.path, "--seed",       std::to_string(request.seed)};
  if (isExternal(request))
    words.push_back("--subject=" + request.subject);
  if (!request.ireeBin.empty())
    words.push_back("--iree-bin=" + request.ireeBin);
  if (!request.command.empty())
    words.push_back("--command=" + shellLine(request.command));
  for (const auto &[flag, values] :
       {std::pair("--set=", &request.settings), std::pair("--fault=", &request.faults),
        std::pair("--iree-flag=", &request.ireeFlags)})
    for (const std::string &value : *values)
      words.push_back(flag + value);
  return shellLine(words);
}

class Gate {
public:
  Gate(const GateRequest &request, const RunOptions &options) : request(request), options(options) {
    const bool isOurs = !isExternal(options.scope.common);
    GatePlan plan{.seed = options.scope.common.seed,
                  .cases = request.cases.value_or(isOurs ? builtinCases : externalCases)};
    if (request.inputs.empty())
      plan.witnesses = readFile(suitesFolder() / "faults/witnesses.jsonl");
    plan.suite =
        readInputs(request.inputs.empty() ? std::vector<std::string>{suitesFolder() / "regressions"}
                                          : request.inputs,
                   options.reading);
    cases = gateCases(options.scope, plan);
  }

  ExitCode againstExpectations() {
    const bool isOwnGate = !isExternal(options.scope.common) && request.inputs.empty();
    fs::path file = request.expectations;
    if (file.empty())
      file = isOwnGate ? suitesFolder() / "gate.expectations"
                       : fs::path(options.scope.common.subject + ".expectations");
    Expectations expected;
    if (fs::exists(file) || (!request.update && !request.expectations.empty()))
      expected = readExpectations(readFile(file), file.string());
    else if (!request.update)
      fmt::print(stderr,
                 "there is no {}, so no failure is known and no loss of coverage can show; "
                 "--update writes it\n",
                 file.string());

    Expectations actual;
    runAll(cases, [&](const GateCase &each, const ResultRecord &record) {
      const auto known = expected.find(keyOf(each.request));
      const Expectation &before = known == expected.end() ? absent : known->second;
      Expectation &now = actual[keyOf(each.request)] = expectationOf(record, each.isFromSuite);
      note(changeBetween(before, now), keyOf(each.request), before, now, &record);
      now.reason = now.outcome == before.outcome && now.isFailure() ? before.reason : now.reason;
    });
    for (const auto &[key, before] : expected)
      if (!isAskedFor(key))
        actual.emplace(key, before);
      else if (!actual.contains(key) && !hasStopped())
        note(changeBetween(before, absent), key, before,
             {"declined", "", "it is no longer among the gate's kernels"}, nullptr);
    if (!request.update)
      return finish("--update accepts these changes in " + file.string());
    if (tally.harnessFailed() || tally.judged() == 0)
      throw HarnessError(fmt::format(
          "{} was left as it is, since the harness failed or judged nothing", file.string()));
    writeFile(file, writeExpectations(actual), WriteMode::Atomically);
    fmt::print(stderr, "{}; wrote {}\n", summary(), file.string());
    return ExitCode::Clean;
  }

  ExitCode againstBaseline() {
    std::map<Key, ResultRecord> old;
    runAll(
        onBaseline(cases, /*runs=*/false),
        [&](const GateCase &each, const ResultRecord &record) {
          old[keyOf(each.request)] = record;
        },
        /*counts=*/false);
    for (GateCase &each : cases)
      if (const std::string &code = old.at(keyOf(each.request)).code; !code.empty())
        each.request.knownCode = {code};
    std::vector<GateCase> suspects;
    std::map<Key, ResultRecord> failures;
    auto compare = [&](const Key &key, const ResultRecord &before, const ResultRecord &after) {
      const Expectation was = expectationOf(before, true);
      const Expectation is = expectationOf(after, true);
      Change change = changeBetween(was, is);
      if (was.isFailure() && is.isFailure())
        change = isWrongCode(after) == isWrongCode(before) ? Change::Details : Change::NewFailure;
      // The baseline runs only where the new build fails, so its `compiled` says nothing.
      if (change == Change::None || change == Change::Added)
        change = Change::Details;
      note(change, key, was, is, &after);
    };
    runAll(cases, [&](const GateCase &each, const ResultRecord &record) {
      const ResultRecord &before = old.at(keyOf(each.request));
      if (record.code == before.code &&
          (!record.code.empty() || record.verdict == before.verdict)) {
        ++unchanged;
      } else if (isFinding(record.verdict) && before.reason == onlyCompiled && each.runs) {
        suspects.push_back(each);
        failures[keyOf(each.request)] = record;
      } else if (record.duplicateOf.empty()) {
        unjudgedChanges += record.verdict == Verdict::Unsupported && record.reason != onlyCompiled;
        compare(keyOf(each.request), before, record);
      }
    });
    runAll(
        onBaseline(suspects, /*runs=*/true),
        [&](const GateCase &each, const ResultRecord &record) {
          compare(keyOf(each.request), record, failures.at(keyOf(each.request)));
        },
        /*counts=*/false);
    fmt::print(stderr, "{} kernels have the same code in both builds, and did not run\n",
               unchanged);
    return finish("");
  }

private:
  std::vector<GateCase> onBaseline(std::vector<GateCase> some, bool runs) const {
    for (GateCase &each : some) {
      each.request.ireeBin = request.baselineIreeBin;
      each.request.knownCode.clear();
      each.runs = runs;
    }
    return some;
  }

  /// A gate that was narrowed by --target or --path has lost nothing outside them.
  bool isAskedFor(const Key &key) const {
    const std::string place = key.second + '+';
    return !request.isNarrowed ||
           std::ranges::any_of(options.scope.requests(), [&](const Request &each) {
             return place.starts_with(each.target + ' ' + each.path + '+');
           });
  }

  bool fails(Change change) const {
    return change == Change::NewFailure ||
           (change > Change::NewFailure && request.baselineIreeBin.empty());
  }
  int64_t failures() const {
    int64_t total = 0;
    for (const auto &[change, count] : changes)
      total += fails(change) ? count : 0;
    return total;
  }
  bool hasStopped() const { return request.failsFast && !request.update && failures() > 0; }

  void runAll(const std::vector<GateCase> &some,
              const std::function<void(const GateCase &, const ResultRecord &)> &onResult,
              bool counts = true) {
    std::set<Key> compiledOnly;
    for (const GateCase &each : some)
      if (!each.runs)
        compiledOnly.insert(keyOf(each.request));
    auto work = [&](const Request &kernel, const CheckOptions &checking) {
      return compiledOnly.contains(keyOf(kernel)) ? compileKernel(kernel, checking)
                                                  : checkKernel(kernel, checking);
    };
    size_t begun = 0;
    size_t ended = 0;
    auto next = [&] {
      return begun == some.size() || hasStopped() ? std::nullopt
                                                  : std::optional(some[begun++].request);
    };
    checkInOrder(work, options.jobs, options.limits, next, [&](const CheckOutcome &outcome) {
      if (counts && outcome.record.reason == onlyCompiled)
        ++compiled;
      else if (counts)
        tally.add(outcome.record);
      if (counts && options.json)
        printResult(outcome.record, true);
      onResult(some[ended++], outcome.record);
      progress.update(static_cast<double>(ended) / static_cast<double>(some.size()),
                      counts ? tally.toString() : "the baseline");
    });
  }

  void note(Change change, const Key &key, const Expectation &before, const Expectation &now,
            const ResultRecord *record) {
    if (change == Change::None)
      return;
    ++changes[change];
    const char *name = nameOf(change);
    progress.hide();
    if (options.json) {
      auto describe = [](const Expectation &each) {
        return Json{{"outcome", each.outcome}, {"details", each.details}, {"reason", each.reason}};
      };
      fmt::print("{}\n", toJsonText({{"kind", "change"},
                                     {"version", recordVersion},
                                     {"change", name},
                                     {"fails", fails(change)},
                                     {"problem", key.first},
                                     {"kernel", key.second},
                                     {"before", describe(before)},
                                     {"after", describe(now)}}));
    } else if (change != Change::Added || !now.isSuccess()) {
      fmt::print("{}: {} for {}\n", name, key.second, key.first);
      for (const auto &[sign, each] : {std::pair('-', &before), std::pair('+', &now)})
        fmt::print("  {} {} {}{}\n", sign, each->outcome, each->details,
                   each->reason.empty() ? "" : "\n      because " + each->reason);
      if (change == Change::NewFailure)
        fmt::print("  {}\n", checkCommand(record->request));
    }
    std::fflush(stdout);
  }

  static const char *nameOf(Change change) {
    return std::array{"", "changed", "added", "new failure", "now passes", "lost coverage"}.at(
        static_cast<size_t>(change));
  }

  std::string summary() {
    progress.hide();
    std::string text =
        fmt::format("{} kernels judged{} in {:.0f} s: {}; {} only compiled", tally.judged(),
                    tally.devices(), watch.seconds(), tally.toString(), compiled);
    for (const auto &[change, count] : changes)
      text += fmt::format("; {}: {}", nameOf(change), count);
    return text;
  }

  ExitCode finish(const std::string &remedy) {
    fmt::print(stderr, "{}\n", summary());
    const bool isUnjudged =
        tally.harnessFailed() || (tally.judged() == 0 && (unchanged == 0 || unjudgedChanges > 0));
    const char *verdict =
        isUnjudged ? "cannot say: the harness failed, or judged nothing" : "passes";
    fmt::print(stderr, "the gate {}{}\n", failures() > 0 ? "fails" : verdict,
               changes.empty() || remedy.empty() ? "" : "; " + remedy);
    if (failures() > 0)
      return ExitCode::Findings;
    return isUnjudged ? ExitCode::NotChecked : ExitCode::Clean;
  }

  const GateRequest &request;
  const RunOptions &options;
  std::vector<GateCase> cases;
  Progress progress;
  Stopwatch watch;
  Tally tally;
  int64_t compiled = 0, unchanged = 0, unjudgedChanges = 0;
  std::map<Change, int64_t> changes;
};

} // namespace

ExitCode gate(const GateRequest &request, const RunOptions &options) {
  if (request.baselineIreeBin.empty())
    return Gate(request, options).againstExpectations();
  if (options.scope.common.subject != "iree" || request.update || !request.expectations.empty())
    throw InputError(
        "--baseline-iree-bin goes with --subject iree, and takes the place of expectations");
  Scope baseline = options.scope;
  baseline.common.ireeBin = request.baselineIreeBin;
  baseline.validate(options.limits.seconds);
  return Gate(request, options).againstBaseline();
}

} // namespace tilecheck::cli
