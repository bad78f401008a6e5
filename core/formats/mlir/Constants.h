// Tensors whose elements are written in the file.
#pragma once

#include "core/formats/mlir/ReadingContext.h"

namespace tilecheck::reader {

bool isConstantTensor(Value tensor);

/// For `GivenInput::hex`. Empty if the file leaves the elements out, as `__elided__` does.
std::string elementsOf(Value constant, ElementType type);

} // namespace tilecheck::reader
