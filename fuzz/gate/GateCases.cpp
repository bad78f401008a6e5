#include "fuzz/gate/GateCases.h"

#include "core/config/Paths.h"
#include "core/problem/ProblemText.h"

#include <nlohmann/json.hpp>

#include <set>
#include <sstream>

namespace tilecheck {
namespace {

constexpr double maxQuickMultiplyAdds = 0x1p24;
/// A sample cannot stop inside a workgroup, so its time grows with the sum's length.
constexpr int64_t maxQuickTerms = 1 << 12;

bool isQuick(const Request &request) {
  return parseProblem(request.problem).multiplyAdds() <= maxQuickMultiplyAdds;
}

bool applies(const Request &request, const Problem &problem) {
  return std::holds_alternative<Config>(chooseConfig(
      problem, targetOf(request), pathNamed(request.path), optionsFrom(request.settings)));
}

void addWitnesses(const Scope &scope, const std::string &file, std::vector<GateCase> &cases) {
  std::istringstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    Request request = Json::parse(line).get<ResultRecord>().request;
    request.source = "the witness of " + request.faults.at(0);
    const bool isPlanted = std::ranges::count(scope.common.faults, request.faults[0]) > 0;
    request.faults = scope.common.faults;
    request.settings.insert(request.settings.end(), scope.common.settings.begin(),
                            scope.common.settings.end());
    if (std::ranges::count(scope.targets, request.target) &&
        std::ranges::count(scope.paths, request.path))
      cases.insert(isPlanted ? cases.begin() : cases.end(), {request});
  }
}

/// Of a large problem, one kernel runs: on a target that goes by the problem, the first that
/// applies.
void addProblem(const Scope &scope, const SourcedProblem &each, std::vector<GateCase> &cases) {
  const std::string &target = scope.targets[each.problem.reductionSize() % scope.targets.size()];
  bool mayRunLarge = each.problem.reductionSize() <= maxQuickTerms;
  const std::vector<Request> requests = requestsFor(scope, each);
  const bool prefersTarget = targetNamed(target).backend() == Backend::Amdgpu;
  for (const Request &request : requests) {
    const bool isChosen = mayRunLarge && canSample(request) &&
                          (request.target == target || !prefersTarget) &&
                          applies(request, each.problem);
    mayRunLarge &= !isChosen;
    cases.push_back({request, /*isFromSuite=*/true, isChosen || isQuick(request)});
  }
}

/// Only the target `vulkan` has cooperative matrices, and it differs from machine to machine. So
/// these are for fixed limits, and do not run.
void addCooperativeMatrices(Scope scope, const std::vector<SourcedProblem> &suite,
                            std::vector<GateCase> &cases) {
  if (!std::ranges::count(scope.paths, "spirv-coopmat") ||
      !std::ranges::count(scope.targets, "mali"))
    return;
  scope.targets = {"vulkan"};
  scope.paths = {"spirv-coopmat"};
  scope.common.vulkanLimits = "subgroup=32/threads=1024/shared=32768/COOP_F32_16x16x16_F16/"
                              "COOP_F16_16x16x16_F16/COOP_I32_16x16x32_I8";
  for (const SourcedProblem &each : suite)
    for (const Request &request : requestsFor(scope, each))
      cases.push_back({request, /*isFromSuite=*/true, /*runs=*/false});
}

} // namespace

std::string placeOf(const Request &request) {
  std::string place = request.target + ' ' + request.path;
  for (const std::string &setting : request.settings)
    place += '+' + setting;
  return place;
}

std::vector<GateCase> gateCases(const Scope &scope, const GatePlan &plan) {
  std::vector<GateCase> cases;
  if (!isExternal(scope.common))
    addWitnesses(scope, plan.witnesses, cases);
  for (const SourcedProblem &each : plan.suite)
    addProblem(scope, each, cases);
  if (!isExternal(scope.common))
    addCooperativeMatrices(scope, plan.suite, cases);
  if (plan.cases > 0) {
    const Cases campaign = campaignCases(scope, {.seed = plan.seed, .cases = plan.cases});
    while (const std::optional<Request> request = campaign.next())
      cases.push_back({*request});
  }
  std::set<std::string> seen;
  std::erase_if(cases, [&](const GateCase &each) {
    return !seen.insert(each.request.problem + '\n' + placeOf(each.request)).second;
  });
  return cases;
}

} // namespace tilecheck
