#include "cli/Run.h"
#include "cli/common/Printing.h"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>

namespace tilecheck::cli {
namespace {

/// Whatever is recorded is safe at every moment, so there is nothing to finish first.
void stopAtInterrupt() {
  static const pid_t campaign = getpid();
  std::signal(SIGINT, [](int signal) {
    constexpr std::string_view message = "\ninterrupted; the same command resumes the run\n";
    if (getpid() == campaign)
      write(STDERR_FILENO, message.data(), message.size());
    std::signal(signal, SIG_DFL);
    raise(signal);
  });
}

} // namespace

ExitCode fuzz(CampaignPlan plan, RunChoices choices, RunOptions options) {
  // Mutants are written anew for every subject.
  options.leftOut.omissions.strippedFunctions = 0;
  choices.allowsUnjudged = options.allowsUnjudged;
  choices.omissions = options.leftOut.omissions;
  auto announce = [&] {
    options.scope.common.seed = plan.seed;
    printLine(stderr, "campaign against {} with --seed {} on {}; results go to {}",
              options.scope.common.subject, plan.seed, fmt::join(options.scope.targets, ", "),
              options.out);
  };
  if (!options.emit.empty()) {
    announce();
    return writeBundles(campaignCases(options.scope, plan), options, /*areNamed=*/false);
  }
  Store store(OutputFolder(options.out), Store::Opening::OrNew);
  store.becomeOnlyWriter();
  const size_t runsBefore = store.runs().size();
  const Run run = openCampaignRun(store, options.scope, plan, choices, options.limits.seconds);
  announce();
  if (store.runs().size() == runsBefore)
    printLine(stderr, "resuming run {} at case {}", run.number, plan.ownCaseFrom(run.nextCase));
  stopAtInterrupt();
  return runCampaign(store, run, plan, options);
}

} // namespace tilecheck::cli
