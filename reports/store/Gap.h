#pragma once

#include "reports/store/History.h"

namespace tilecheck {

/// Why a run with no failure would still not be a pass. Empty if it would.
inline std::string gapOf(const CountedRun &counted) {
  const Run &run = counted.run;
  if (std::ssize(run.finishedShards) < run.shards)
    return run.shards == 1 ? "it has not finished"
                           : "only " + std::to_string(run.finishedShards.size()) + " of its " +
                                 std::to_string(run.shards) + " shards are here and finished";
  if (counted.count("harness_failed") > 0)
    return "the harness failed";
  return counted.judged() == 0 ? "it judged nothing" : "";
}

} // namespace tilecheck
