// The requests that a run makes, case by case.
#pragma once

#include "core/problem/Arithmetic.h"
#include "fuzz/generate/ProblemGenerator.h"
#include "fuzz/run/Scope.h"
#include "fuzz/run/WorkerPool.h"

namespace tilecheck {

struct SourcedProblem {
  Problem problem;
  std::string source;
  /// If it came from MLIR: its function, and the text that has it, if that can be run as it is.
  GivenFunction function;
  std::shared_ptr<const std::string> file;
  /// For the built-in compiler. The user's own come after, and so win.
  std::vector<std::string> settings;
  std::vector<GivenInput> data;
  /// The name of `file`.
  std::string fileName;
};

inline Sizes sizesFor(const Request &request) {
  return canSample(request) ? Sizes::SomeHuge : Sizes::Modest;
}

/// One for each target and path.
std::vector<Request> requestsFor(const Scope &scope, const SourcedProblem &problem);

struct Cases {
  RequestSource next;
  /// How much has been handed out, from 0 to 1.
  std::function<double()> progress;
  /// The case of the latest request, and whether that was its last.
  std::function<std::pair<int64_t, bool>()> position;
};

Cases listedCases(const Scope &scope, std::vector<SourcedProblem> problems);

struct CampaignPlan {
  uint64_t seed = 0;
  /// It ends at whichever of the two comes first.
  std::optional<int64_t> cases;
  std::optional<double> seconds;
  /// It takes the cases whose number leaves this remainder.
  int64_t shard = 0;
  int64_t shards = 1;
  /// Whether it tries other configs than the rules' own, and steers; see Explorer.
  bool explores = true;
  /// If there are any, each case is a mutant of the next of these.
  std::vector<SourcedProblem> around;
  /// Kernels that earlier runs judged in each cell.
  std::map<std::string, int64_t> coverage;
  /// What an earlier sitting of the same run has done.
  int64_t firstCase = 0;
  double secondsSpent = 0;

  /// The first that this shard takes, of the cases from `number` on.
  int64_t ownCaseFrom(int64_t number) const {
    return shard + roundUp(std::max<int64_t>(number - shard, 0), shards);
  }
};

/// The campaign's clock starts now.
Cases campaignCases(const Scope &scope, const CampaignPlan &plan);

} // namespace tilecheck
