// From one failure to what it needs: shrink its settings and its problem, try the neighbours of
// what is left, and try that on other paths and targets. No GPU or compiler is in sight here.
#pragma once

#include "reports/Finding.h"

namespace tilecheck {

struct Investigator {
  std::function<ResultRecord(const Request &)> check;
  /// Whether a failure is that of a bug which is known already. Shrinking does not stray into one.
  std::function<bool(const ResultRecord &)> belongsElsewhere;
  /// For shrinking the problem. With 0, nothing at all is tried.
  int maxSteps = 0;
  /// Whether `belongsElsewhere` needs more than a kernel's first failure. If not, shrinking saves
  /// the trials after that.
  bool needsEveryFailure = false;
};

/// The finding has no id yet.
Finding investigate(const ResultRecord &failure, const Investigator &investigator);

} // namespace tilecheck
