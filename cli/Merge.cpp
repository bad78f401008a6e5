#include "fuzz/Merge.h"

#include "cli/Run.h"
#include "reports/store/Gap.h"

#include <fmt/core.h>

namespace tilecheck::cli {

ExitCode merge(const std::vector<std::string> &sources, const std::string &out, bool json) {
  Store store(OutputFolder(out), Store::Opening::OrNew);
  store.becomeOnlyWriter();
  const auto [merged, cutLines] = mergeInto(store, sources);
  const History history = readHistory(store);
  bool hasNews = false;
  for (const TrackedFinding &tracked : history.findings)
    if (needsAttention(tracked.status()) && merged.contains(tracked.sightings.back().run)) {
      hasNews = true;
      printFinding(tracked, json);
    }
  for (const std::string &place : cutLines)
    fmt::print(stderr, "{}: warning: this result is cut off, and was left out\n", place);
  // Of the latest run. Shards bring their history along, and an old gap must not fail every night.
  std::string gap;
  for (const CountedRun &each : history.runs)
    if (merged.contains(each.run.number)) {
      gap = gapOf(each);
      fmt::print(stderr, "run {} of {}: {}{}\n", each.run.number, each.subject(), each.tally(),
                 gap.empty() ? "" : "; warning: " + gap);
    }
  if (hasNews)
    return ExitCode::Findings;
  return gap.empty() && cutLines.empty() ? ExitCode::Clean : ExitCode::NotChecked;
}

} // namespace tilecheck::cli
