#include "fuzz/CheckKernel.h"

#include "core/problem/ProblemText.h"
#include "fuzz/BuiltinSubject.h"
#include "fuzz/external/Call.h"
#include "fuzz/running/Trials.h"
#include "reports/Files.h"

#include <algorithm>

namespace tilecheck {
namespace {

/// Returns what stands in the way of a pass.
std::optional<CheckerEvent> check(const CheckOptions &options, bool runs, CheckOutcome &outcome) {
  ResultRecord &record = outcome.record;
  const Problem problem = parseProblem(record.request.problem);
  if (options.artifacts.areWanted())
    options.artifacts.save("problem.mlir", mlirOf(record.request, problem));
  const std::unique_ptr<Subject> subject = makeSubject(record.request, options.seconds);
  const auto config = subject->configure(problem);
  if (const auto *event = std::get_if<CheckerEvent>(&config))
    return *event;
  record.config = std::get<std::string>(config);

  options.onStage(isExternal(record.request) ? Stage::Harness : Stage::Compiler, record);
  std::optional<CheckerEvent> failure = subject->compile(problem, options.artifacts, outcome.times);
  subject->describe(record);
  options.onStage(Stage::Harness, record);
  if (std::ranges::count(record.request.knownCode, record.code))
    return CheckerEvent{Verdict::Declined, "an earlier path gave the same code"};
  if (failure)
    return failure;
  if (!runs)
    return CheckerEvent{Verdict::Unsupported, std::string(onlyCompiled)};
  const auto loaded = subject->load(problem, options.artifacts, outcome.times);
  if (const auto *event = std::get_if<CheckerEvent>(&loaded))
    return *event;
  return runTrials(problem, std::get<Runnable>(loaded), options, outcome);
}

CheckerEvent bundle(const std::string &file, const CheckOptions &options, CheckOutcome &outcome) {
  ResultRecord &record = outcome.record;
  const Problem problem = parseProblem(record.request.problem);
  BuiltinSubject subject(record.request);
  const auto config = subject.configure(problem);
  if (const auto *event = std::get_if<CheckerEvent>(&config))
    return *event;
  record.config = std::get<std::string>(config);
  options.onStage(Stage::Compiler, record);
  if (std::optional<CheckerEvent> failure = subject.compile(problem, Artifacts(), outcome.times))
    return *failure;
  options.onStage(Stage::Harness, record);
  writeFile(file, subject.bundle());
  record.request.bundle = file;
  return {Verdict::Unsupported, std::string(onlyCompiled)};
}

} // namespace

CheckOutcome checkKernel(const Request &request, const CheckOptions &options) {
  CheckOutcome outcome{{.request = request}};
  outcome.conclude(check(options, /*runs=*/true, outcome));
  return outcome;
}

CheckOutcome compileKernel(const Request &request, const CheckOptions &options) {
  CheckOutcome outcome{{.request = request}};
  outcome.conclude(check(options, /*runs=*/false, outcome));
  return outcome;
}

CheckOutcome bundleKernel(const Request &request, const CheckOptions &options) {
  CheckOutcome outcome{{.request = request}};
  outcome.record.request.bundle.clear();
  outcome.conclude(bundle(request.bundle, options, outcome));
  return outcome;
}

} // namespace tilecheck
