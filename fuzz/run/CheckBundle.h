// One bundle from its file to a verdict, in this process.
#pragma once

#include "core/kernel/Bundle.h"
#include "fuzz/run/Check.h"

namespace tilecheck {

/// Throws InputError, naming the file and the cause.
Bundle readBundleFile(const std::filesystem::path &file);

/// Runs the kernel in `request.bundle`. The rest of `request` is that bundle's own.
CheckResult checkBundle(const Request &request, const CheckOptions &options);

} // namespace tilecheck
