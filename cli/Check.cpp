#include "cli/Inputs.h"
#include "cli/Run.h"

namespace tilecheck::cli {

ExitCode check(const std::vector<std::string> &inputs, const RunOptions &options) {
  RunOptions withSkips = options;
  const Cases cases =
      listedCases(options.scope, readInputs(inputs, options.reading, &withSkips.caveat));
  return options.emit.empty() ? runNamed(cases, withSkips) : writeBundles(cases, options);
}

} // namespace tilecheck::cli
