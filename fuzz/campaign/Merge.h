// Many folders as one. Shards of a run become that run, and findings of one bug become one finding.
// Merging anything a second time changes nothing.
#pragma once

#include "reports/store/Store.h"

namespace tilecheck {

struct Merged {
  /// The numbers of the runs that the sources hold.
  std::set<int64_t> runs;
  /// The latest of each source. Shards bring their history along, and an old gap in that must not
  /// fail every night.
  std::set<int64_t> latestRuns;
  /// The places of results that were only partly written, and so left out.
  std::vector<std::string> cutLines;
};

/// Each source is a campaign's folder, or results of tilecheck-run: a file, or a folder with
/// results.jsonl. All are merged or none.
Merged mergeInto(Store &store, const std::vector<std::string> &sources);

} // namespace tilecheck
