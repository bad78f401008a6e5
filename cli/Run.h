// What `check`, `fuzz` and `replay` share: running kernels, and telling the user about them.
#pragma once

#include "cli/Commands.h"
#include "reports/Tally.h"

namespace tilecheck::cli {

enum class RunKind : uint8_t {
  /// Problems that the user named. Each result is shown, and each must be judged.
  Named,
  /// Random problems. Only what is wrong is shown, and every result is stored.
  Campaign,
};

ExitCode run(RunKind kind, const Cases &cases, const RunOptions &options);

/// Compiles each kernel into a file under the folder `bundles` of `options.out`.
ExitCode writeBundles(const Cases &cases, const RunOptions &options);

} // namespace tilecheck::cli
