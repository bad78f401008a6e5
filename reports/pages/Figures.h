// The pictures of the HTML report.
#pragma once

#include "reports/store/History.h"

namespace tilecheck {

/// A <figure>, with the lines between tiles drawn over the cells.
std::string mapFigure(const ErrorMap &map, std::string_view caption);
/// A <table> of targets by paths.
std::string coverageMatrix(const Counts &coverage);
/// An <svg> with a bar of findings for each of the latest runs, and a <table> of those runs.
std::string trend(const History &history);

} // namespace tilecheck
