// Checks a stream of requests on several workers, and hands the outcomes back in the order asked,
// so that nothing downstream depends on how many workers there are.
#pragma once

#include "core/support/Stopwatch.h"
#include "fuzz/run/Worker.h"

namespace tilecheck {

/// Gives nothing once there are no more.
using RequestSource = std::function<std::optional<Request>()>;

/// Each processor that this process may run on.
int availableProcessors();

void checkInOrder(const Check &work, int jobs, const WorkerLimits &limits,
                  const RequestSource &next,
                  const std::function<void(const CheckResult &)> &onOutcome);

} // namespace tilecheck
