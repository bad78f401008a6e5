// One Request from start to verdict, in this process: configure, compile, and run every trial.
#pragma once

#include "fuzz/run/Check.h"

namespace tilecheck {

CheckResult checkKernel(const Request &request, const CheckOptions &options = {});

/// Compiles with the built-in compiler, and writes the kernel to `request.bundle` instead of
/// running it. The record keeps that name only if it did.
CheckResult bundleKernel(const Request &request, const CheckOptions &options);

} // namespace tilecheck
