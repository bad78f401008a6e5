// The run-time sizes at which a function with dynamic loops is checked.
#pragma once

#include "core/formats/mlir/MlirFormat.h"

namespace tilecheck::reader {

/// Each list has a size for each dynamic loop of `smallest`, whose own sizes are all 1. First come
/// sizes that differ from loop to loop, then all 1, then multiples of a tile. A loop that the user
/// has given a size has that in every list. No list comes twice.
std::vector<std::vector<int64_t>> sizesToTry(const Problem &smallest, const GivenSizes &given);

} // namespace tilecheck::reader
