// Which failures are one finding. A finding that is known turns a run green, so a failure belongs
// to one only where the evidence leaves no doubt. docs/triage.md gives the rules.
#pragma once

#include "reports/store/History.h"

namespace tilecheck {

/// Whether a failure has the finding's symptom, meets all that it needs, and fails in no other way.
bool fits(const ResultRecord &failure, const Finding &finding);

/// Whether the failure is so like the finding's others that it need not be shrunk.
bool explains(const Finding &finding, const ResultRecord &failure);

/// Whether `found`, which is newly investigated, is `known` again.
bool isSameFinding(const Finding &known, const Finding &found);

/// Lets `known` explain the failures of `found` too, if it is the same finding.
void absorb(Finding &known, const Finding &found);

/// Whether one bug may well be behind both.
bool resembles(const Finding &one, const Finding &other);

/// Two findings may need the same and still differ. The later one then gets another id.
std::string idFor(
    const Finding &finding, const std::function<bool(const std::string &)> &isTaken =
                                [](const std::string &) { return false; });

/// Marks a finding that `run` has just made as a duplicate of the one that it resembles, if that is
/// news in the same run. A person then looks at that one anyway, and can part the two.
void joinIfNews(Store &store, int64_t run, const Finding &finding);

} // namespace tilecheck
