// Results on standard output, and how a run ends.
#pragma once

#include "cli/common/ExitCode.h"
#include "core/support/Terminal.h"
#include "reports/Completeness.h"

namespace tilecheck::cli {

/// On one line.
void printJson(const Json &json);

/// An indented line with a label, unless there is no text. Further lines of the text are marked.
void printField(const char *label, const std::string &text);

/// With all that is known of a failure.
void printResult(const ResultRecord &record, bool json);
/// The indented lines under a failure.
void printDetails(const ResultRecord &record);

/// The exit code of every command that judges kernels. Standard error is told of any gap.
ExitCode concludeRun(const Completeness &completeness, bool hasFindings);

} // namespace tilecheck::cli
