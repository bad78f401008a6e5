// The tiles of a kernel of the built-in compiler, loop by loop.
#pragma once

#include "core/config/LoopNest.h"
#include "core/result/ResultRecord.h"

namespace tilecheck {

struct TiledLoop {
  /// The problem's loops that it merges, and their names.
  std::vector<int> members;
  std::string name;
  bool isReduction, isDynamic;
  /// Elements in all (of one slice, if the reduction is split), in a tile or a step, and in an
  /// intrinsic.
  int64_t size, tile, unit;
};

/// Empty for other subjects.
std::vector<TiledLoop> tiledLoopsOf(const ResultRecord &record);

} // namespace tilecheck
