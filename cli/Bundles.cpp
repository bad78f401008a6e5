// `--emit bundle`: kernels that are compiled here, for tilecheck-run to judge elsewhere.
#include "cli/Progress.h"
#include "cli/Run.h"
#include "cli/common/Printing.h"
#include "core/kernel/Bundle.h"
#include "core/problem/Errors.h"
#include "fuzz/CheckKernel.h"
#include "reports/Hash.h"
#include "reports/OutputFolder.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace tilecheck::cli {

ExitCode writeBundles(const Cases &cases, const RunOptions &options) {
  if (isExternal(options.scope.common))
    throw InputError("only the built-in compiler's kernels can be bundled");
  const std::filesystem::path folder = OutputFolder(options.out).path() / "bundles";
  std::filesystem::create_directories(folder);
  auto next = [&] {
    std::optional<Request> request = cases.next();
    if (request)
      request->bundle =
          folder / fmt::format("{}-{}-{:016x}{}", request->target, request->path,
                               stableHash(toJsonText(ResultRecord{*request})), bundleExtension);
    return request;
  };
  Progress progress;
  Tally others;
  int64_t written = 0;
  checkInOrder(bundleKernel, options.jobs, options.limits, next, [&](const CheckOutcome &outcome) {
    const ResultRecord &record = outcome.record;
    const Request &request = record.request;
    const bool isWritten = !request.bundle.empty() && !record.harnessFailed;
    written += isWritten;
    if (!isWritten)
      others.add(record);
    if (isWritten && options.json) {
      fmt::print("{}\n", toJsonText({{"kind", "bundle"},
                                     {"version", recordVersion},
                                     {"file", request.bundle},
                                     {"problem", request.problem},
                                     {"target", request.target},
                                     {"path", request.path},
                                     {"config", record.config}}));
    } else if (!isWritten && (options.json || record.verdict != Verdict::Declined)) {
      progress.hide();
      printResult(record, options.json);
    }
    progress.update(cases.progress(), fmt::format("{} bundles", written));
  });
  progress.hide();
  fmt::print(
      stderr,
      "{} bundles are in {}, and none has run; {} kernels did not compile, and {} were declined\n",
      written, folder.string(), others.failures() + others.count(Verdict::Unsupported),
      others.count(Verdict::Declined));
  if (others.failures() > 0)
    return ExitCode::Findings;
  return written == 0 || others.count(Verdict::Unsupported) > 0 ? ExitCode::NotChecked
                                                                : ExitCode::Clean;
}

} // namespace tilecheck::cli
