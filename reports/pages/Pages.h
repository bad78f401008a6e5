// A campaign's history for people and for CI. Every name and message in it stays text.
#pragma once

#include "reports/store/History.h"

namespace tilecheck {

/// One file, which needs no other and no network.
std::string htmlReport(const History &history, std::string_view title);
/// New and regressed findings are failures, known ones are skipped, and fixed ones pass.
std::string junitReport(const History &history);
std::string markdownReport(const History &history);

} // namespace tilecheck
