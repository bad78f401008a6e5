#include "subjects/builtin/faults/Rewrites.h"

namespace tilecheck::planted {
namespace {

void storeEvenSlotsFirst(WriteOp write) {
  if (isShared(write.getBuffer()) || write.getLayout().getElements() != 8)
    return;
  OpBuilder builder(write);
  for (OpOperand &fragment : write.getFragmentsMutable())
    fragment.set(vector::ShuffleOp::create(builder, write.getLoc(), fragment.get(), fragment.get(),
                                           ArrayRef<int64_t>{0, 2, 4, 6, 1, 3, 5, 7}));
}

} // namespace

Fault wrongAccumulatorLayout() {
  return {
      .name = "wrong-accumulator-layout",
      .faultClass = FaultClass::LaneLayout,
      .description =
          "an accumulator of eight values a lane is read as its even slots and then its odd ones",
      .afterPass = "tile-distribute",
      .rewriteIr = forEachOp<storeEvenSlotsFirst>};
}

} // namespace tilecheck::planted
