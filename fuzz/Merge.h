// Many folders as one. Shards of a run become that run, and findings of one bug become one finding.
// Merging anything a second time changes nothing.
#pragma once

#include "reports/store/Store.h"

namespace tilecheck {

/// Each source is a campaign's folder, or results of tilecheck-run: a file, or a folder with
/// results.jsonl. All are merged or none. Returns the numbers of the runs that they hold.
std::set<int64_t> mergeInto(Store &store, const std::vector<std::string> &sources);

} // namespace tilecheck
