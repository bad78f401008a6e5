#include "bench/scorecard/Hunt.h"

#include "core/config/Paths.h"
#include "core/support/Errors.h"
#include "fuzz/inputs/Inputs.h"
#include "fuzz/run/CheckKernel.h"
#include "fuzz/triage/Triage.h"

#include <nlohmann/json.hpp>

namespace tilecheck::scorecard {
namespace {

constexpr int shrinkSteps = 500;

Scope scopeOf(const Quarry &quarry, std::vector<std::string> targets, uint64_t seed) {
  Scope scope{{.device = "", .faults = {std::string(quarry.fault->name)}, .seed = seed},
              std::move(targets)};
  completeScope(scope, Purpose::Campaign);
  checkDevices(scope);
  if (!quarry.verifies)
    scope.common.settings = {"verify=false"};
  return scope;
}

} // namespace

Hunt hunt(const Quarry &quarry, uint64_t seed, const OutputFolder &folder) {
  const Cases cases = campaignCases(scopeOf(quarry, {}, seed), {.seed = seed});
  Worker worker(checkKernel, {});
  Hunt result;
  while (result.kernels < maxKernels && !result.finding) {
    const ResultRecord record = worker.check(cases.next().value()).record;
    result.kernels += record.outcome.verdict != Verdict::Declined;
    if (!isFinding(record.outcome.verdict))
      continue;
    Request sound = record.request;
    sound.faults.clear();
    if (worker.check(sound).record.outcome.verdict != Verdict::Pass)
      throw HarnessError("a kernel does not pass without its fault: " + toJsonText(record));
    result.finding = Triage(folder, checkerInWorker({}), shrinkSteps).investigate(record).finding;
    result.floats = sightOf(Method::RandomFloats, record.request);
    result.integers = sightOf(Method::SmallIntegers, record.request);
  }
  return result;
}

bool fixedShapesCatch(const Quarry &quarry, const std::string &suite) {
  using Names = std::vector<std::string>;
  const Names targets =
      quarry.fault->home == Backend::Spirv ? Names{"adreno", "mali"} : Names{"gfx942", "gfx1201"};
  const Cases cases = listedCases(scopeOf(quarry, targets, 1), readInputs({suite}));
  while (const std::optional<Request> request = cases.next())
    if (sightOf(Method::SmallIntegers, *request) == Sight::Caught)
      return true;
  return false;
}

void to_json(Json &json, const Hunt &hunt) {
  json = {{"kind", "hunt"},
          {"version", recordVersion},
          {"kernels", hunt.kernels},
          {"floats", hunt.floats},
          {"integers", hunt.integers}};
  if (hunt.finding)
    json["finding"] = *hunt.finding;
}

void from_json(const Json &json, Hunt &hunt) {
  checkRecordVersion(json);
  hunt = {json.at("kernels"), std::nullopt, json.at("floats"), json.at("integers")};
  if (json.contains("finding"))
    hunt.finding = json["finding"].get<Finding>();
}

} // namespace tilecheck::scorecard
