// What `check` and `fuzz` share: running kernels, recording them, and telling the user about them.
#pragma once

#include "cli/Commands.h"
#include "reports/store/History.h"

namespace tilecheck::cli {

/// Problems that the user named. Each result is shown, and each must be judged. Nothing is stored
/// unless a kernel fails or `--out` was given.
ExitCode runNamed(const Cases &cases, const RunOptions &options);

/// Random problems, for a run that `store` has. Only what is wrong is shown. Each case is stored
/// whole or not at all, and shown only afterwards.
ExitCode runCampaign(Store &store, const Run &run, const CampaignPlan &plan,
                     const RunOptions &options);

/// Compiles each kernel into a file under the folder `bundles` of `options.out`.
ExitCode writeBundles(const Cases &cases, const RunOptions &options, bool areNamed);

/// On standard output, with what is known of its kernel.
void printFinding(const TrackedFinding &tracked, bool json);

} // namespace tilecheck::cli
