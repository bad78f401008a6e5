// One function as a Problem: its one product, and what happens to that on the way to the return.
#pragma once

#include "core/formats/mlir/MlirFormat.h"
#include "core/formats/mlir/Unwrap.h"

namespace tilecheck::reader {

/// The dynamic loops get the run-time sizes in order, or 1 if there are none. The line and the text
/// are not set.
MlirProblem readFunction(const ReadingContext &context, const Function &function,
                         ArrayRef<int64_t> dynamicSizes);

} // namespace tilecheck::reader
