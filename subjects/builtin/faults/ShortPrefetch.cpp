#include "subjects/builtin/faults/Rewrites.h"

namespace tilecheck::planted {
namespace {

void fetchOnlyWholeSteps(scf::ForOp loop) {
  if (!isPrefetched(loop))
    return;
  for (auto exists : loop.getOps<arith::CmpIOp>()) {
    if (exists.getRhs() != loop.getUpperBound())
      continue;
    OpBuilder builder(exists);
    exists.getLhsMutable().set(
        arith::AddIOp::create(builder, loop.getLoc(), exists.getLhs(), loop.getStep()));
    exists.setPredicate(arith::CmpIPredicate::sle);
  }
}

} // namespace

Fault shortPrefetch() {
  return {.name = "short-prefetch",
          .faultClass = FaultClass::TripCount,
          .description =
              "prefetching stops before a partial last step, which uses the tile before it",
          .afterPass = "tile-prefetch",
          .rewriteIr = forEachOp<fetchOnlyWholeSteps>};
}

} // namespace tilecheck::planted
