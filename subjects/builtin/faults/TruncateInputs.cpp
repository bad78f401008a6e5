#include "subjects/builtin/faults/Rewrites.h"

namespace tilecheck::planted {
namespace {

constexpr int64_t keptBits = ~int64_t{0x1fff};

void truncate(MmaOp op) {
  OpBuilder builder(op);
  const Location loc = op.getLoc();
  for (OpOperand *input : {&op.getAMutable(), &op.getBMutable()}) {
    if (!input->get().getType().isF32())
      return;
    const Value bits = arith::AndIOp::create(
        builder, loc, arith::BitcastOp::create(builder, loc, builder.getI32Type(), input->get()),
        arith::ConstantIntOp::create(builder, loc, keptBits, 32));
    input->set(arith::BitcastOp::create(builder, loc, builder.getF32Type(), bits));
  }
}

} // namespace

Fault truncateInputs() {
  return {.name = "truncate-inputs",
          .faultClass = FaultClass::Precision,
          .description = "a matrix instruction on f32 sees 11 bits of each input, as in xf32",
          .afterPass = "tile-distribute",
          .rewriteIr = forEachOp<truncate>};
}

} // namespace tilecheck::planted
