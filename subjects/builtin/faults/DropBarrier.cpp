#include "subjects/builtin/faults/Rewrites.h"

namespace tilecheck::planted {
namespace {

void eraseBeforeRead(gpu::BarrierOp barrier) {
  if (isa<ReadOp>(barrier->getNextNode()))
    barrier.erase();
}

} // namespace

Fault dropBarrier() {
  return {.name = "drop-barrier",
          .faultClass = FaultClass::Barrier,
          .description = "no barrier lies between the writes to a shared tile and its reads",
          .afterPass = "tile-place-barriers",
          .rewriteIr = forEachOp<eraseBeforeRead>};
}

} // namespace tilecheck::planted
