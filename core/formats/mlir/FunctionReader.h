// One function as a Problem: its one product, and what happens to that on the way to the return.
#pragma once

#include "core/formats/mlir/MlirFormat.h"
#include "core/formats/mlir/Unwrap.h"

namespace tilecheck::reader {

/// The dynamic loops get the run-time sizes `firstSize`, `firstSize + step`, and so on. The line
/// and the text are not set.
MlirProblem readFunction(const ReadingContext &context, const Function &function, int64_t firstSize,
                         int64_t step);

} // namespace tilecheck::reader
