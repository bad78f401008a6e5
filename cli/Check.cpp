#include "cli/Inputs.h"
#include "cli/Run.h"

namespace tilecheck::cli {

ExitCode check(const std::vector<std::string> &inputs, const RunOptions &options) {
  const Cases cases = listedCases(options.scope, readInputs(inputs, options.reading));
  return options.emit.empty() ? runNamed(cases, options) : writeBundles(cases, options);
}

} // namespace tilecheck::cli
