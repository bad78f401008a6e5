#include "subjects/builtin/faults/Rewrites.h"

namespace tilecheck::planted {
namespace {

void skipOnFirstStep(gpu::BarrierOp barrier) {
  auto loop = dyn_cast<scf::ForOp>(barrier->getParentOp());
  if (!loop || !isa<scf::ForOp>(loop->getParentOp()) || !isa<WriteOp>(barrier->getNextNode()))
    return;
  OpBuilder builder(barrier);
  const Value isLater = arith::CmpIOp::create(builder, loop.getLoc(), arith::CmpIPredicate::ne,
                                              loop.getInductionVar(), loop.getLowerBound());
  barrier->moveBefore(scf::IfOp::create(builder, loop.getLoc(), isLater).thenYield());
}

} // namespace

Fault dropPrologueBarrier() {
  return {.name = "drop-prologue-barrier",
          .faultClass = FaultClass::Barrier,
          .description =
              "a loop within a loop has no barrier before its first write to shared memory",
          .afterPass = "tile-place-barriers",
          .rewriteIr = forEachOp<skipOnFirstStep>};
}

} // namespace tilecheck::planted
