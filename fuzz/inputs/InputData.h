// Gives the files of --input to the problems that they fit.
#pragma once

#include "fuzz/campaign/Campaign.h"

namespace tilecheck {

/// The files are a function's arguments, or a problem's inputs, in order. A function with dynamic
/// sizes gets those of the files, beside its usual ones. Throws InputError if they fit no problem.
std::vector<SourcedProblem> withData(const std::vector<SourcedProblem> &problems,
                                     const std::vector<std::string> &files,
                                     const std::function<void(const std::string &)> &onMisfit);

} // namespace tilecheck
