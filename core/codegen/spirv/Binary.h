// The last step for Vulkan: a spirv.module as the bytes that a driver takes.
#pragma once

#include "core/formats/mlir/Upstream.h"

namespace tilecheck::tile {

/// `module` holds one spirv.module. Fails with a diagnostic.
mlir::FailureOr<std::vector<std::byte>> makeSpirvBinary(mlir::ModuleOp module);

} // namespace tilecheck::tile
