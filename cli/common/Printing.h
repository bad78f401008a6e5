// Results on standard output.
#pragma once

#include "core/result/ResultRecord.h"

namespace tilecheck::cli {

/// With all that is known of a failure.
void printResult(const ResultRecord &record, bool json);
/// The indented lines under a failure.
void printDetails(const ResultRecord &record);

} // namespace tilecheck::cli
