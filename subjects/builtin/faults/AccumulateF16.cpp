#include "subjects/builtin/faults/Rewrites.h"

namespace tilecheck::planted {
namespace {

void roundSums(MmaOp op) {
  if (!getElementTypeOrSelf(op.getA()).isF16() || !getElementTypeOrSelf(op.getC()).isF32())
    return;
  OpBuilder builder(op->getBlock(), std::next(op->getIterator()));
  auto narrow = arith::TruncFOp::create(
      builder, op.getLoc(), cast<VectorType>(op.getType()).clone(builder.getF16Type()), op);
  op.getResult().replaceAllUsesExcept(
      arith::ExtFOp::create(builder, op.getLoc(), op.getType(), narrow.getResult()), narrow);
}

} // namespace

Fault accumulateF16() {
  return {.name = "accumulate-f16",
          .faultClass = FaultClass::Precision,
          .description = "a matrix instruction on f16 keeps its f32 sums in f16",
          .afterPass = "tile-distribute",
          .rewriteIr = forEachOp<roundSums>};
}

} // namespace tilecheck::planted
