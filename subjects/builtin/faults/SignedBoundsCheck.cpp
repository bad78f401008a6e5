#include "subjects/builtin/faults/Rewrites.h"

namespace tilecheck::planted {
namespace {

void compareAsSigned(arith::CmpIOp comparison) {
  if (comparison.getPredicate() == arith::CmpIPredicate::ult)
    comparison.setPredicate(arith::CmpIPredicate::slt);
}

} // namespace

Fault signedBoundsCheck() {
  return {.name = "signed-bounds-check",
          .faultClass = FaultClass::Bounds,
          .description = "a bounds check compares as signed, and so lets negative indices through",
          .afterPass = "tile-vectorize-accesses",
          .rewriteIr = forEachOp<compareAsSigned>};
}

} // namespace tilecheck::planted
