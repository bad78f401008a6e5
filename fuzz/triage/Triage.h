// Turns failures into findings, one for each bug.
#pragma once

#include "fuzz/CheckKernel.h"
#include "fuzz/running/Worker.h"
#include "reports/OutputFolder.h"

#include <deque>

namespace tilecheck {

class Triage {
public:
  struct Known {
    Finding finding;
    /// Its own kernels pass, so it explains no failure without an investigation.
    bool isFixed = false;
    /// In this run.
    int64_t hits = 0;
  };

  Triage(OutputFolder folder, const WorkerLimits &limits, int maxShrinkSteps)
      : folder(std::move(folder)), worker(checkKernel, limits), maxShrinkSteps(maxShrinkSteps) {}

  void remember(Known finding) { known.push_back(std::move(finding)); }

  /// Runs a finding's kernels with the programs and faults of `subject`. Gives whether it is still
  /// there, or nothing if they did not say.
  std::optional<bool> stillFails(const Finding &finding, const Request &subject);

  /// Counts the failure, and gives its finding, unless it must go to `investigate`.
  const Finding *recognise(const ResultRecord &failure);
  /// Gives the finding, known or not, whose folder then has the files of its kernel.
  const Finding &investigate(const ResultRecord &failure);

private:
  Known *explanationOf(const ResultRecord &failure);
  void leaveFiles(Finding &finding);

  OutputFolder folder;
  Worker worker;
  int maxShrinkSteps;
  std::deque<Known> known;
};

} // namespace tilecheck
