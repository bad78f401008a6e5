// Which run of a folder a campaign is: one that was left unfinished, or a new one.
#pragma once

#include "fuzz/campaign/Campaign.h"
#include "reports/store/Store.h"

namespace tilecheck {

struct RunChoices {
  /// If not, the plan's seed was drawn at random, and that of an unfinished run takes its place.
  bool hasSeed = false;
  /// Another folder, whose coverage and findings a new run starts from.
  std::string history;
  /// The subject's, if it cannot say itself.
  std::string commit;
  bool allowsUnjudged = false;
  /// Of the problems that the campaign is around.
  Omissions omissions;
};

/// Sets the plan's seed, coverage and progress to those of the run.
Run openCampaignRun(Store &store, const Scope &scope, CampaignPlan &plan, const RunChoices &choices,
                    double seconds);

/// For `check`. It is not in the store yet.
Run describeRun(const std::string &command, const Scope &scope, double seconds);

/// With the files of its kernel, which are in the folder `from`.
void copyFinding(const Finding &finding, const std::filesystem::path &from, Store &to);

} // namespace tilecheck
