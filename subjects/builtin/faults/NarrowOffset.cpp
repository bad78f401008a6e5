#include "subjects/builtin/faults/Rewrites.h"

#include <mlir/Dialect/LLVMIR/LLVMDialect.h>

namespace tilecheck::planted {
namespace {

void narrow(LLVM::GEPOp address) {
  const int64_t elementsIn4GiB = (int64_t{8} << 32) / address.getElemType().getIntOrFloatBitWidth();
  OpBuilder builder(address);
  OpOperand &index = address.getDynamicIndicesMutable()[0];
  index.set(arith::AndIOp::create(
      builder, address.getLoc(), index.get(),
      arith::ConstantIntOp::create(builder, address.getLoc(), elementsIn4GiB - 1, 64)));
}

} // namespace

Fault narrowOffset() {
  return {.name = "narrow-offset",
          .faultClass = FaultClass::Overflow,
          .description = "the byte offset of a global access is narrowed to 32 bits",
          .afterPass = "tile-lower-to-amdgpu",
          .rewriteIr = forEachOp<narrow>};
}

} // namespace tilecheck::planted
