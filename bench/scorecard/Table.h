// The scorecard as people read it, and the witnesses that it leaves for CI.
#pragma once

#include "bench/scorecard/Hunt.h"

namespace tilecheck::scorecard {

struct Row {
  Quarry quarry;
  /// One for each seed.
  std::vector<Hunt> hunts;
  bool fixedShapesCatch = false;
};

/// In Markdown. Returns whether each fault was found in nine seeds of ten, with a median over
/// rows under 25 kernels.
bool printTable(std::span<const Row> rows);

/// The smallest finding of each row, as one result record a line.
std::string witnessesOf(std::span<const Row> rows);

} // namespace tilecheck::scorecard
