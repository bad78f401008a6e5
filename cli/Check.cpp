#include "cli/Inputs.h"
#include "cli/Run.h"

namespace tilecheck::cli {

ExitCode check(const std::vector<std::string> &inputs, const RunOptions &options) {
  // All are read first, so that a mistake in the last does not wait for the others to run.
  std::vector<SourcedProblem> problems;
  for (const std::string &input : inputs)
    for (SourcedProblem &problem : readInput(input))
      problems.push_back(std::move(problem));
  const Cases cases = listedCases(options.scope, std::move(problems));
return options.emit.empty() ? runNamed(cases, options) : writeBundles(cases, options);
}

} // namespace tilecheck::cli
