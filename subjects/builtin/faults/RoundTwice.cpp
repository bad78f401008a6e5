#include "subjects/builtin/faults/FloatRewrites.h"

namespace tilecheck::planted {
namespace {

void splitInTwo(arith::TruncFOp op) {
  if (!getElementTypeOrSelf(op.getIn()).isF64() || getElementTypeOrSelf(op.getType()).isF32())
    return;
  FloatBuilder builder(op);
  builder.setInsertionPoint(op);
  op.getInMutable().assign(builder.convert<arith::TruncFOp>(op.getIn(), builder.getF32Type()));
}

} // namespace

Fault roundTwice() {
  return {.name = "round-twice",
          .faultClass = FaultClass::Rounding,
          .description = "f64 is converted to a 16-bit float by way of f32",
          .afterPass = "tile-distribute",
          .rewriteIr = forEachOp<splitInTwo>};
}

} // namespace tilecheck::planted
