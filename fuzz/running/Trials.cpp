#include "fuzz/running/Trials.h"

#include "core/result/Stopwatch.h"
#include "fuzz/running/GivenData.h"
#include "fuzz/running/Helpers.h"
#include "fuzz/running/TrialIo.h"
#include "reports/ErrorMap.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace tilecheck {
namespace {

constexpr double maxWholeMultiplyAdds = 0x1p28;
constexpr double minSharedMultiplyAdds = 0x1p22;
constexpr int64_t maxWholeElements = int64_t{1} << 24;

Tensor reshaped(const Tensor &tensor, Shape shape) {
  return {tensor.type(), std::move(shape), {tensor.bytes().begin(), tensor.bytes().end()}};
}

struct Attempt {
  RunOutcome run;
  double runSeconds = 0, oracleSeconds = 0;
  /// Unless the run has an event.
  Judgement judgement;
};

class Trials {
public:
  Trials(const Problem &problem, const CheckOptions &options, CheckOutcome &outcome)
      : problem(problem), options(options), outcome(outcome) {}

  std::optional<CheckerEvent> run(const Runnable &runnable) {
    const std::vector<GivenTensor> given = loadGivenData(problem, record.request);
    const std::unique_ptr<TrialPlan> plan =
        planTrials(problem, record.request.seed, runnable.traits, given);
    for (const GivenTensor &each : given)
      if (each.isFixed)
        record.notes.push_back(fmt::format("{} is the function's own constant in every trial",
                                           problem.inputs()[each.input].name));
    record.checks = checkers = runnable.traits.checkers;
    record.checks.insert(record.checks.begin(), runnable.staticChecks.begin(),
                         runnable.staticChecks.end());
    record.deviceName = runnable.traits.description;
    if (runnable.traits.inexactMatrixUnit)
      record.notes.emplace_back(
          "this device's matrix unit may round small sums, so they were only bounded");
    record.termsCovered = plan->termsCovered();
    Helpers<Attempt> helpers(plan->size(), mayShare() ? options.spareCores : nullptr,
                             [&](int index) { return attempt(runnable, *plan, index); });
    for (int index = 0; index < plan->size(); ++index) {
      const std::string kind(toString(plan->kind(index)));
      addOnce(record.checks, kind);
      if (std::optional<CheckerEvent> event = note(helpers.resultOf(index))) {
        record.trial = kind;
        return event;
      }
    }
    if (!anyBounded && !runnable.flaw)
      return CheckerEvent{Verdict::Unsupported, "no element of the result has an error bound"};
    return runnable.flaw;
  }

private:
  static void addOnce(std::vector<std::string> &list, const std::string &entry) {
    if (!std::ranges::count(list, entry))
      list.push_back(entry);
  }

  /// Only the emulator's own kernels can run twice at once, and small ones are not worth a thread.
  bool mayShare() const {
    return canSample(record.request) && !options.artifacts.areWanted() &&
           problem.multiplyAdds() >= minSharedMultiplyAdds;
  }

  /// Returns the event that ended it, if any did.
  std::optional<CheckerEvent> note(const Attempt &attempt) {
    outcome.times.run += attempt.runSeconds;
    outcome.times.oracle += attempt.oracleSeconds;
    const std::optional<CheckerEvent> event = noteRun(attempt.run);
    return event ? event : noteJudgement(attempt.judgement);
  }

  std::optional<CheckerEvent> noteRun(const RunOutcome &run) {
    if (record.waveInstructions == 0)
      record.waveInstructions = run.waveInstructions;
    record.sampled |= run.leftWorkgroupsOut;
    // It has then seen only the ends of the result.
    if (record.sampled)
      std::erase(record.checks, "unwritten-output");
    for (const std::string &checker : run.bypassedDevice ? checkers : std::vector<std::string>())
      std::erase(record.checks, checker);
    if (run.bypassedDevice && isEmulated(record.request) && !record.request.function.text.empty())
      addOnce(record.notes, "no GPU kernel ran; constants may have been folded in compiling");
    for (const std::string &note : run.notes)
      addOnce(record.notes, note);
    return run.events.empty() ? std::nullopt : std::optional(run.events.front());
  }

  std::optional<CheckerEvent> noteJudgement(const Judgement &judgement) {
    if (judgement.judgedElements == 0)
      return CheckerEvent{
          Verdict::Unsupported,
          "the sample of workgroups wrote no element that can be judged; --full runs them all"};
    anyBounded |= judgement.unboundedElements < judgement.judgedElements;
    if (judgement.unboundedElements > 0 && !record.request.data.empty())
      addOnce(record.notes, "with the given data some sums are too long or too large to have an "
                            "error bound, and those were not judged");
    if (judgement.verdict == Verdict::Pass)
      return std::nullopt;
    return CheckerEvent{judgement.verdict, judgement.message};
  }

  /// It changes nothing of the record.
  Attempt attempt(const Runnable &runnable, const TrialPlan &plan, int index) const {
    const bool samples =
        !record.request.full && canSample(record.request) && isPastWorkBudget(problem);
    const Stopwatch watch;
    Attempt made = samples ? runSample(*runnable.kernel, *plan.sampledTrial(index), index)
                           : runWhole(runnable, *plan.trial(index));
    made.oracleSeconds = watch.seconds() - made.runSeconds;
    made.run.outputs = {};
    made.run.pieces = {};
    return made;
  }

  Attempt runWhole(const Runnable &runnable, const Trial &trial) const {
    const bool isUnwatched = !isEmulated(record.request) && !isExternal(record.request);
    if (isUnwatched)
      options.onStage(Stage::Kernel, record);
    const Stopwatch watch;
    Attempt made{runnable.kernel->run(bytesOf(trial.inputs())), watch.seconds()};
    if (isUnwatched)
      options.onStage(Stage::Harness, record);
    const std::vector<CheckerEvent> &events = made.run.events;
    if (events.empty())
      made.judgement = trial.judge(resultOf(made.run));
    if (!options.artifacts.areWanted() ||
        (events.empty() && made.judgement.verdict == Verdict::Pass))
      return made;
    saveTrial(trial);
    const bool isEndless = !events.empty() && events.front().verdict == Verdict::Timeout;
    const RunOutcome seen = made.run.outputs.empty() && runnable.unchecked && !isEndless
                                ? runnable.unchecked()->run(bytesOf(trial.inputs()))
                                : made.run;
    if (!seen.outputs.empty())
      saveResult(trial, seen);
    return made;
  }

  Tensor resultOf(const RunOutcome &run) const {
    return {problem.resultType(), problem.resultShape(), run.outputs.at(0)};
  }

  Attempt runSample(LoadedKernel &kernel, const SampledTrial &trial, int round) const {
    const Stopwatch watch;
    Attempt made{kernel.runSample(lazyInputsOf(problem, trial), record.request.seed, round),
                 watch.seconds()};
    if (made.run.events.empty())
      made.judgement = trial.judge(elementsOf(made.run.pieces, problem.resultType()));
    return made;
  }

  void saveResult(const Trial &trial, const RunOutcome &run) const {
    const Tensor actual = resultOf(run);
    options.artifacts.save("actual", reshaped(actual, problem.callerResultShape()));
    const int64_t size = formatOf(actual.type()).bytesOf(1);
    auto markOf = [&](int64_t element) {
      if (trial.allows(element, actual.get(element)))
        return Mark::Right;
      bool isPoison = !isExternal(record.request);
      for (int64_t byte = element * size; byte < (element + 1) * size; ++byte)
        isPoison &= actual.bytes()[byte] == run.poison[byte % 2];
      if (isPoison)
        return Mark::Unwritten;
      return std::isfinite(actual.get(element)) ? Mark::Wrong : Mark::Nan;
    };
    options.artifacts.save(mapFileName, toJsonText(mapErrors(problem, markOf)));
  }

  void saveTrial(const Trial &trial) const {
    auto tensor = trial.inputs().begin();
    for (const NamedOperand &input : problem.inputs())
      options.artifacts.save(input.name, reshaped(*tensor++, input.operand->callerShape()));
    options.artifacts.save("expected", reshaped(trial.expected(), problem.callerResultShape()));
  }

  const Problem &problem;
  const CheckOptions &options;
  CheckOutcome &outcome;
  ResultRecord &record = outcome.record;
  std::vector<std::string> checkers;
  bool anyBounded = false;
};

} // namespace

bool isPastWorkBudget(const Problem &problem) {
  int64_t elements = elementCount(problem.resultShape());
  for (const NamedOperand &input : problem.inputs())
    elements += elementCount(input.operand->shape());
  return problem.multiplyAdds() > maxWholeMultiplyAdds || elements > maxWholeElements;
}

std::optional<CheckerEvent> runTrials(const Problem &problem, const Runnable &runnable,
                                      const CheckOptions &options, CheckOutcome &outcome) {
  return Trials(problem, options, outcome).run(runnable);
}

} // namespace tilecheck
