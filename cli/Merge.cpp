#include "fuzz/Merge.h"

#include "cli/Run.h"

#include <fmt/core.h>

namespace tilecheck::cli {

ExitCode merge(const std::vector<std::string> &sources, const std::string &out, bool json) {
  Store store(OutputFolder(out), Store::Opening::OrNew);
  store.becomeOnlyWriter();
  const std::set<int64_t> merged = mergeInto(store, sources);
  const History history = readHistory(store);
  bool hasNews = false;
  for (const TrackedFinding &tracked : history.findings)
    if (needsAttention(tracked.status()) && merged.contains(tracked.sightings.back().run)) {
      hasNews = true;
      printFinding(tracked, json);
    }
  for (const CountedRun &each : history.runs)
    if (const Run &run = each.run; merged.contains(run.number))
      fmt::print(stderr, "run {} of {}: {}{}\n", run.number, each.subject(), each.tally(),
                 std::ssize(run.finishedShards) == run.shards
                     ? ""
                     : fmt::format("; warning: only {} of its {} shards are here and finished",
                                   run.finishedShards.size(), run.shards));
  return hasNews ? ExitCode::Findings : ExitCode::Clean;
}

} // namespace tilecheck::cli
