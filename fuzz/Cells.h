// Coverage: the combinations that a campaign should reach, and how often it has.
#pragma once

#include "core/config/Paths.h"
#include "core/problem/Problem.h"
#include "fuzz/Campaign.h"

#include <map>

namespace tilecheck {

/// An intrinsic on a path of a target; or on a path that has none, an input type.
struct AimedCell {
  const Target *target;
  Path path;
  const Intrinsic *intrinsic;
  ElementType input;
};

/// Those that the rules allow.
std::vector<AimedCell> aimedCells(const Scope &scope);

/// Counts judged kernels in cells, each named "TARGET PATH WHAT". WHAT is an intrinsic, a type as
/// in "input=f16", or a tuning choice as in "prefetch=true". For other subjects than the built-in
/// one it is "any".
class CellCounts {
public:
  explicit CellCounts(const Scope &scope);

  void add(const ResultRecord &record);
  const std::map<std::string, int64_t> &counts() const { return cells; }
  std::vector<std::string> neverReached() const;

private:
  std::map<std::string, int64_t> cells;
};

} // namespace tilecheck
