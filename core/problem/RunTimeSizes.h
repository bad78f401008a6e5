// Dynamic sizes that follow from the shapes of the arguments.
#pragma once

#include "core/problem/Problem.h"

#include <map>

namespace tilecheck {

/// `shapes` has the caller's shapes of some of `Problem::inputs`. Each dynamic loop grows or
/// shrinks with the dimensions that it indexes, so that padding stays as it is. Whether the shapes
/// then fit is for the caller to see. Throws InputError if they leave no valid problem.
Problem withSizesFor(const Problem &problem, const std::map<size_t, Shape> &shapes);

} // namespace tilecheck
