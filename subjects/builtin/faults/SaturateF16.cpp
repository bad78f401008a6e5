#include "subjects/builtin/faults/FloatRewrites.h"

namespace tilecheck::planted {
namespace {

void saturate(arith::TruncFOp op) {
  if (!getElementTypeOrSelf(op.getType()).isF16())
    return;
  FloatBuilder builder(op);
  builder.setInsertionPoint(op);
  op.getInMutable().assign(builder.replacePastF16(op.getIn(), largestF16));
}

} // namespace

Fault saturateF16() {
  return {.name = "saturate-f16",
          .faultClass = FaultClass::Range,
          .description = "a conversion to f16 gives 65,504 where it should overflow",
          .afterPass = "tile-distribute",
          .rewriteIr = forEachOp<saturate>};
}

} // namespace tilecheck::planted
