#include "fuzz/running/CheckBundle.h"

#include "core/problem/Errors.h"
#include "core/problem/ProblemText.h"
#include "fuzz/running/Gpus.h"
#include "fuzz/running/Trials.h"
#include "reports/Files.h"

#include <fmt/core.h>

namespace tilecheck {

Bundle readBundleFile(const std::filesystem::path &file) {
  const std::string contents = readFile(file);
  try {
    return readBundle(contents);
  } catch (const InputError &error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

CheckOutcome checkBundle(const Request &request, const CheckOptions &options) {
  const Bundle bundle = readBundleFile(request.bundle);
  CheckOutcome outcome{{bundle.request, bundle.config}};
  outcome.record.request.bundle = request.bundle;
  outcome.record.resources = bundle.resources;
  options.onStage(Stage::Harness, outcome.record);
  const std::unique_ptr<Device> device = makeGpu(request.device);
  const auto loaded = loadOn(*device, bundle.kernel);
  const auto *runnable = std::get_if<Runnable>(&loaded);
  outcome.conclude(runnable ? runTrials(parseProblem(request.problem), *runnable, options, outcome)
                            : std::get<CheckerEvent>(loaded));
  return outcome;
}

} // namespace tilecheck
