// What follows the sum, in oneDNN's order: the bias, the post-ops, then the destination's type.
// Each function throws Inexpressible or InputError.
#pragma once

#include "core/formats/text/Layer.h"

namespace tilecheck::benchdnn {

/// `mask` has a bit for each logical dimension that the bias has.
void addBias(Layer &layer, ElementType type, uint64_t mask);

/// From the value of `--attr-post-ops`, as `sum+relu`.
void addPostOps(Layer &layer, std::string_view postOps, ElementType destination);

/// An integer destination saturates.
void store(Layer &layer, ElementType destination);

} // namespace tilecheck::benchdnn
