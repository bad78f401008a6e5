#include "cli/Run.h"

namespace tilecheck::cli {

ExitCode check(const std::vector<std::string> &inputs, RunOptions options) {
  const Cases cases =
      listedCases(options.scope, readInputs(inputs, options.reading, &options.leftOut));
  return options.emit.empty() ? runNamed(cases, options)
                              : writeBundles(cases, options, /*areNamed=*/true);
}

} // namespace tilecheck::cli
