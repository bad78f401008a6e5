// The cases of a campaign that explores configs as well as shapes.
//
// A case runs on one target, since a new problem finds more than the same one on another target.
// Every other case is aimed at one cell: first at each cell that no
// earlier case has reached, and then at all in turn. "Reached" goes by the configs that were
// planned and never by results, so it too depends only on the seed.
// Earlier runs steer through `history`: the cells with the fewest kernels come first, and tuning
// choices that no run has reached are drawn more often.
#pragma once

#include "fuzz/campaign/Cells.h"

#include <random>
#include <set>

namespace tilecheck {

class Explorer {
public:
  Explorer(Scope given, uint64_t seed, CellCounts history = {});

  /// `index` must not go down from one call to the next.
  std::vector<Request> requestsOf(int64_t index);

  /// The same exploration of configs, for a problem that is given. Nothing is aimed at.
  std::vector<Request> requestsAround(int64_t index, const SourcedProblem &problem);

private:
  std::vector<Request> explore(const Scope &where, int64_t index, const SourcedProblem &problem);
  std::vector<Request> plan(int64_t index);
  std::mt19937_64 engineFor(uint64_t salt) const;
  std::optional<Problem> aimAt(const AimedCell &cell, int64_t index) const;
  void addVariants(const Problem &problem, const Request &request, uint64_t salt,
                   std::vector<Request> &requests);
  /// Strikes off the config's cell, and returns the config if the path applies.
  std::optional<Config> noteConfig(const Problem &problem, const Request &request);

  Scope scope;
  uint64_t seed;
  CellCounts history;
  std::vector<AimedCell> cells;
  /// Places in `cells`.
  std::set<size_t> empty;
  int64_t planned = 0;
};

} // namespace tilecheck
