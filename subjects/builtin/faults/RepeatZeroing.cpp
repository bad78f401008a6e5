#include "subjects/builtin/faults/Rewrites.h"

namespace tilecheck::planted {
namespace {

void restartFromZero(scf::ForOp loop) {
  if (!isa<scf::ForOp>(loop->getParentOp()))
    return;
  OpBuilder builder(loop);
  for (OpOperand &sum : loop.getInitArgsMutable())
    sum.set(arith::ConstantOp::create(builder, loop.getLoc(),
                                      builder.getZeroAttr(sum.get().getType())));
}

} // namespace

Fault repeatZeroing() {
  return {.name = "repeat-zeroing",
          .faultClass = FaultClass::Initialisation,
          .description = "the sums are zeroed again at each step of an outer reduction loop",
          .afterPass = "tile-distribute",
          .rewriteIr = forEachOp<restartFromZero>};
}

} // namespace tilecheck::planted
