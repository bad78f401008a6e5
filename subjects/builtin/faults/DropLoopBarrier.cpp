#include "subjects/builtin/faults/Rewrites.h"

namespace tilecheck::planted {
namespace {

void eraseBeforeWrite(gpu::BarrierOp barrier) {
  if (isa<WriteOp>(barrier->getNextNode()))
    barrier.erase();
}

} // namespace

Fault dropLoopBarrier() {
  return {.name = "drop-loop-barrier",
          .faultClass = FaultClass::Barrier,
          .description = "a step overwrites a shared tile that other waves may still be reading",
          .afterPass = "tile-place-barriers",
          .rewriteIr = forEachOp<eraseBeforeWrite>};
}

} // namespace tilecheck::planted
