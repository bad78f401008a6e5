#include "subjects/builtin/faults/Rewrites.h"

#include <mlir/Dialect/LLVMIR/LLVMDialect.h>

namespace tilecheck::planted {
namespace {

void spinInstead(LLVM::ReturnOp end) {
  OpBuilder builder(end);
  Block *spin = builder.createBlock(end->getParentRegion(), end->getParentRegion()->end());
  LLVM::BrOp::create(builder, end.getLoc(), spin);
  builder.setInsertionPoint(end);
  LLVM::BrOp::create(builder, end.getLoc(), spin);
  end.erase();
}

} // namespace

Fault endlessKernel() {
  return {.name = "endless-kernel",
          .faultClass = FaultClass::BackEnd,
          .description = "a kernel loops for ever where it should end",
          .afterPass = "tile-convert-to-rocdl",
          .rewriteIr = forEachOp<spinInstead>};
}

} // namespace tilecheck::planted
