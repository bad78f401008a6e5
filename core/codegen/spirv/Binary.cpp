#include "core/codegen/spirv/Binary.h"

#include <mlir/Dialect/SPIRV/IR/SPIRVOps.h>
#include <mlir/Target/SPIRV/Serialization.h>

#include <span>

namespace tilecheck::tile {

mlir::FailureOr<std::vector<std::byte>> makeSpirvBinary(mlir::ModuleOp module) {
  llvm::SmallVector<uint32_t> words;
  if (failed(mlir::spirv::serialize(*module.getOps<mlir::spirv::ModuleOp>().begin(), words)))
    return mlir::failure();
  const auto bytes = std::as_bytes(std::span(words));
  return std::vector(bytes.begin(), bytes.end());
}

} // namespace tilecheck::tile
