#include "subjects/builtin/faults/FloatRewrites.h"

namespace tilecheck::planted {
namespace {

void limit(ReadOp op) {
  changeInputs(op, Float32Type::get(op.getContext()), [](FloatBuilder &builder, Value value) {
    return builder.replacePastF16(value, largestF16);
  });
}

} // namespace

Fault limitF32Range() {
  return {.name = "limit-f32-range",
          .faultClass = FaultClass::Range,
          .description = "f32 inputs keep their precision, but are clamped to f16's range",
          .afterPass = "tile-distribute",
          .rewriteIr = forEachOp<limit>};
}

} // namespace tilecheck::planted
