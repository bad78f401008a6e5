#include "subjects/builtin/faults/Rewrites.h"

namespace tilecheck::planted {
namespace {

void sinkUnderMask(gpu::BarrierOp barrier) {
  auto store = dyn_cast_if_present<StoreOp>(barrier->getPrevNode());
  if (!store || !store.getMask())
    return;
  OpBuilder builder(barrier);
  barrier->moveBefore(scf::IfOp::create(builder, store.getLoc(), store.getMask()).thenYield());
}

} // namespace

Fault divergentBarrier() {
  return {.name = "divergent-barrier",
          .faultClass = FaultClass::Barrier,
          .description = "a barrier moves under the mask of the store before it",
          .afterPass = "tile-vectorize-accesses",
          .rewriteIr = forEachOp<sinkUnderMask>};
}

} // namespace tilecheck::planted
