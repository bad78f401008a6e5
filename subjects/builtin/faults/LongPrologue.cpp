#include "subjects/builtin/faults/Rewrites.h"

namespace tilecheck::planted {
namespace {

void runAtLeastThreeSteps(scf::ForOp loop) {
  if (!isPrefetched(loop))
    return;
  OpBuilder builder(loop);
  const Value prologue = arith::ConstantIndexOp::create(builder, loop.getLoc(),
                                                        3 * *getConstantIntValue(loop.getStep()));
  loop.setUpperBound(
      arith::MaxSIOp::create(builder, loop.getLoc(), loop.getUpperBound(), prologue));
}

} // namespace

Fault longPrologue() {
  return {.name = "long-prologue",
          .faultClass = FaultClass::TripCount,
          .description = "a prefetched loop runs three steps even if it has fewer",
          .afterPass = "tile-prefetch",
          .rewriteIr = forEachOp<runAtLeastThreeSteps>};
}

} // namespace tilecheck::planted
