#include "subjects/builtin/faults/FloatRewrites.h"

namespace tilecheck::planted {
namespace {

void flush(ReadOp op) {
  changeInputs(op, Float16Type::get(op.getContext()), std::mem_fn(&FloatBuilder::flushF16));
}

} // namespace

Fault flushF16Inputs() {
  return {.name = "flush-f16-inputs",
          .faultClass = FaultClass::Range,
          .description = "subnormal f16 inputs are read as zero",
          .afterPass = "tile-distribute",
          .rewriteIr = forEachOp<flush>};
}

} // namespace tilecheck::planted
