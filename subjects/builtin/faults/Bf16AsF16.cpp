#include "subjects/builtin/faults/FloatRewrites.h"

namespace tilecheck::planted {
namespace {

void narrow(ReadOp op) {
  changeInputs(op, BFloat16Type::get(op.getContext()), [](FloatBuilder &builder, Value value) {
    const Value half = builder.convert<arith::TruncFOp>(
        builder.convert<arith::ExtFOp>(value, builder.getF32Type()), builder.getF16Type());
    return builder.convert<arith::TruncFOp>(
        builder.convert<arith::ExtFOp>(half, builder.getF32Type()), builder.getBF16Type());
  });
}

} // namespace

Fault bf16AsF16() {
  return {.name = "bf16-as-f16",
          .faultClass = FaultClass::Range,
          .description = "bf16 inputs are converted to f16 on their way",
          .afterPass = "tile-distribute",
          .rewriteIr = forEachOp<narrow>};
}

} // namespace tilecheck::planted
