#include "subjects/builtin/faults/Rewrites.h"

namespace tilecheck::planted {
namespace {

void leaveCast(LoadOp load) {
  if (!load.getMask() || !load.getType().isBF16())
    return;
  OpBuilder builder(load->getBlock(), std::next(load->getIterator()));
  auto bits = arith::BitcastOp::create(builder, load.getLoc(), builder.getI16Type(), load);
  auto cast =
      UnrealizedConversionCastOp::create(builder, load.getLoc(), load.getType(), bits.getResult());
  load.getResult().replaceAllUsesExcept(cast.getResult(0), bits);
}

} // namespace

Fault leaveUnlowered() {
  return {.name = "leave-unlowered",
          .faultClass = FaultClass::CompileFailure,
          .description = "a masked load of one bf16 leaves a cast that nothing lowers",
          .afterPass = "tile-vectorize-accesses",
          .rewriteIr = forEachOp<leaveCast>};
}

} // namespace tilecheck::planted
