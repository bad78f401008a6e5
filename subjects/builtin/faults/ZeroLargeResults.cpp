#include "subjects/builtin/faults/FloatRewrites.h"

namespace tilecheck::planted {
namespace {

void zero(WriteOp op) {
  changeResults(op, Float32Type::get(op.getContext()), [](FloatBuilder &builder, Value value) {
    return builder.replacePastF16(value, 0);
  });
}

} // namespace

Fault zeroLargeResults() {
  return {.name = "zero-large-results",
          .faultClass = FaultClass::Range,
          .description = "f32 results past 65,504 are written as zero",
          .afterPass = "tile-distribute",
          .rewriteIr = forEachOp<zero>};
}

} // namespace tilecheck::planted
