// What `check` and `fuzz` tell the user while they run, and at their end.
#pragma once

#include "cli/commands/Commands.h"
#include "cli/commands/Progress.h"

namespace tilecheck::cli {

class RunPrinter : public RunObserver {
public:
  /// A campaign prints only what needs attention, and a check every result.
  RunPrinter(const RunOptions &options, bool isCampaign)
      : options(options), isCampaign(isCampaign) {}

  void onResult(const ResultRecord &record) override;
  void onFinding(const TrackedFinding &tracked) override;
  void onFixed(const Finding &finding) override;
  void onOtherFailure(const Finding &finding, const ResultRecord &record) override;
  void onNotReplayed(const Finding &finding) override;
  void onProgress(double fraction, const std::string &status) override;

  /// A line on standard error.
  void say(const std::string &line);
  void printSummary(const RunSummary &summary);

private:
  const RunOptions &options;
  bool isCampaign;
  Progress progress;
};

/// On standard output, with what is known of its kernel.
void printFinding(const TrackedFinding &tracked, bool json);
/// On standard error.
void printLeftOut(const LeftOut &leftOut);

} // namespace tilecheck::cli
