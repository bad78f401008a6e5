// Turns failures into findings, one for each bug.
#pragma once

#include "fuzz/run/CheckKernel.h"
#include "fuzz/run/Worker.h"
#include "reports/OutputFolder.h"

#include <deque>

namespace tilecheck {

/// Checks one kernel, and keeps its files in the folder, if there is one.
using KernelChecker = std::function<ResultRecord(const Request &, const std::filesystem::path &)>;

/// In a worker process of its own.
KernelChecker checkerInWorker(const WorkerLimits &limits, const Check &check = checkKernel);

class Triage {
public:
  struct Known {
    Finding finding;
    /// Its own kernels pass, so it explains no failure without an investigation.
    bool isFixed = false;
    /// In this run.
    int64_t hits = 0;
  };

  struct Replay {
    /// Whether the finding is still there, or nothing if its kernels did not say.
    std::optional<bool> fails;
    /// A kernel of the finding that now fails in a way that the finding does not know.
    std::optional<ResultRecord> otherFailure;
  };

  struct Investigated {
    const Finding &finding;
    bool isNew;
  };

  Triage(OutputFolder folder, KernelChecker check, int maxShrinkSteps)
      : folder(std::move(folder)), check(std::move(check)), maxShrinkSteps(maxShrinkSteps) {}

  void remember(std::deque<Known> findings) { known = std::move(findings); }

  /// Runs a finding's kernels with the programs and faults of `subject`.
  Replay replay(const Finding &finding, const Request &subject);

  /// Counts the failure, and gives its finding, unless it must go to `investigate`.
  const Finding *recognise(const ResultRecord &failure);
  /// Gives the finding, known or not, whose folder then has the files of its kernel.
  Investigated investigate(const ResultRecord &failure);

private:
  Known *explanationOf(const ResultRecord &failure);
  /// Those that are open come first, lest a new case of one be taken for the return of another.
  Known *sameFindingAs(const Finding &found);
  void leaveFiles(Finding &finding);

  OutputFolder folder;
  KernelChecker check;
  int maxShrinkSteps;
  std::deque<Known> known;
};

} // namespace tilecheck
