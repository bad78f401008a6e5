#include "subjects/builtin/faults/Rewrites.h"

namespace tilecheck::planted {
namespace {

/// The trip count is rounded down instead of up.
void stopAtLastWholeStep(scf::ForOp loop) {
  OpBuilder builder(loop);
  const Value tail =
      builder.createOrFold<arith::RemUIOp>(loop.getLoc(), loop.getUpperBound(), loop.getStep());
  loop.setUpperBound(
      builder.createOrFold<arith::SubIOp>(loop.getLoc(), loop.getUpperBound(), tail));
}

} // namespace

Fault dropKTail() {
  return {.name = "drop-k-tail",
          .faultClass = FaultClass::Bounds,
          .description = "the last partial tile of a reduction is lost",
          .afterPass = "tile-reduction",
          .rewriteIr = forEachOp<stopAtLastWholeStep>};
}

} // namespace tilecheck::planted
