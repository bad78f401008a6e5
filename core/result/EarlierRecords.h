// Results that tilecheck 0.1 stored have no stage, cause or signature. Their sentences can no
// longer change, so this alone may read values out of one.
#pragma once

#include "core/result/Outcome.h"

namespace tilecheck {

/// `event` has the result's verdict, reason, sites and checker. The kernel stopped at its first
/// failure, so that is the only one.
Outcome outcomeOfEarlierRecord(CheckerEvent event, const Json &result);

} // namespace tilecheck
