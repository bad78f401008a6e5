// Runs the kernels of a `check` or a campaign, stores their results and triages their failures. It
// prints nothing, and tells an observer what happens.
#pragma once

#include "fuzz/campaign/Campaign.h"
#include "fuzz/run/CheckKernel.h"
#include "fuzz/run/DeclinedProblems.h"
#include "reports/store/History.h"

namespace tilecheck {

class RunObserver {
public:
  virtual ~RunObserver() = default;
  /// A campaign's result comes only once its case is stored.
  virtual void onResult(const ResultRecord &) {}
  /// Once for each finding that fails in this run, new or not.
  virtual void onFinding(const TrackedFinding &) {}
  /// These three tell what the replay of a known finding showed.
  virtual void onFixed(const Finding &) {}
  virtual void onOtherFailure(const Finding &, const ResultRecord &) {}
  virtual void onNotReplayed(const Finding &) {}
  virtual void onProgress(double /*fraction*/, const std::string & /*status*/) {}
};

struct RunSettings {
  Scope scope;
  WorkerLimits limits;
  int jobs = availableProcessors();
  /// How many kernels to try in shrinking each finding.
  int shrinkSteps = 500;
  std::string out = "tilecheck-out";
  /// Whether the user named `out`.
  bool hasOut = false;
  bool allowsUnjudged = false;
  /// What checks one kernel, in a worker process. Only tests give another.
  Check check = checkKernel;
};

/// What this process did. A campaign that was resumed has more in its store.
struct RunSummary {
  Completeness completeness;
  /// Empty for a campaign.
  DeclinedProblems declined;
  int64_t findings = 0;
  double seconds = 0;
};

/// Problems that the user named. Nothing is stored unless a kernel fails or `settings.hasOut`.
/// `omissions` are those of reading the inputs.
RunSummary runNamed(const Cases &cases, const Omissions &omissions, const RunSettings &settings,
                    RunObserver &observer);

/// Random problems, for a run that `store` has. It first replays the known findings. Each case is
/// stored whole or not at all.
RunSummary runCampaign(Store &store, const Run &run, const CampaignPlan &plan,
                       const RunSettings &settings, RunObserver &observer);

} // namespace tilecheck
