// One Request from start to verdict, in this process: configure, compile, and run every trial.
#pragma once

#include "fuzz/Subject.h"

namespace tilecheck {

CheckOutcome checkKernel(const Request &request, const CheckOptions &options = {});

/// Stops before the kernel runs. If it came that far, it is `unsupported` with this reason.
CheckOutcome compileKernel(const Request &request, const CheckOptions &options);
inline constexpr std::string_view onlyCompiled = "it was compiled, and has not run";

/// Compiles with the built-in compiler, and writes the kernel to `request.bundle` instead of
/// running it. The record keeps that name only if it did.
CheckOutcome bundleKernel(const Request &request, const CheckOptions &options);

} // namespace tilecheck
