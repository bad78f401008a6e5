#include "subjects/builtin/faults/Rewrites.h"

#include <mlir/Dialect/LLVMIR/LLVMDialect.h>

namespace tilecheck::planted {
namespace {

void erase(LLVM::FenceOp fence) { fence.erase(); }

} // namespace

Fault dropFence() {
  return {.name = "drop-fence",
          .faultClass = FaultClass::Barrier,
          .description = "a barrier does not wait for the accesses to shared memory before it",
          .afterPass = "tile-convert-to-rocdl",
          .rewriteIr = forEachOp<erase>};
}

} // namespace tilecheck::planted
