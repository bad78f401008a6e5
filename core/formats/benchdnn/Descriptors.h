// The shapes that a descriptor gives, once its name is cut off. Both functions throw InputError,
// and Inexpressible for a tensor of no elements.
#pragma once

#include "core/formats/text/ConvolutionLayer.h"
#include "core/formats/text/MatmulLayer.h"

namespace tilecheck::benchdnn {

struct ConvolutionDescriptor {
  /// Without its layouts.
  ConvolutionLayer layer;
  /// Even `g1` gives the weights a dimension for the groups.
  bool namesGroups = false;
};

/// As `mb2ic16ih8oc32kh3ph1`.
ConvolutionDescriptor parseConvolution(std::string_view descriptor);

/// As `4x8x16:4x16x32`. The two shapes have one rank.
MatmulLayer parseMatmul(std::string_view descriptor);

} // namespace tilecheck::benchdnn
