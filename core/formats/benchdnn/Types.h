// oneDNN's names for element types and for layouts.
#pragma once

#include "core/formats/text/MatmulLayer.h"

namespace tilecheck::benchdnn {

/// Throws InputError unless oneDNN has such a type.
void checkTypeName(std::string_view name);
/// Throws Inexpressible too, for a type that a Problem lacks.
ElementType typeNamed(std::string_view name);

struct TensorTypes {
  ElementType source, weights, destination;
};

/// From the value of `--dt`.
TensorTypes parseTypes(std::string_view value);

/// The layout of a tensor of `rank` dimensions, from a tag such as `acdb`, `axb` or `nhwc`. `any`
/// is row-major. Throws Inexpressible for a blocked layout or another rank, and InputError.
DimensionOrder parseTag(std::string_view tag, int rank);

/// The same from strides, as `1x64`. Throws Inexpressible unless they are dense.
DimensionOrder parseStrides(std::string_view strides, const Extents &shape);

} // namespace tilecheck::benchdnn
