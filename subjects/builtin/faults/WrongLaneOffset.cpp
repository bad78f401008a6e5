#include "core/codegen/dialect/LaneLayouts.h"
#include "subjects/builtin/faults/Rewrites.h"

namespace tilecheck::planted {
namespace {

void unscaleLeftInput(linalg::GenericOp op) {
  const ConfigAttr config = configOf(op);
  if (!config || !config.getIntrinsic())
    return;
  Operation *gather = op.getInputs().front().getDefiningOp();
  const auto layout = gather->getAttrOfType<LayoutAttr>(layoutName);
  const Intrinsic &intrinsic = *findIntrinsic(config.getIntrinsic().getValue());
  const AffineExpr group =
      (getAffineDimExpr(0, op.getContext()) % lanesOf(intrinsic)).floorDiv(intrinsic.m);
  const AffineMap map = layout.getMap();
  gather->setAttr(layoutName, LayoutAttr::get(op.getContext(),
                                              map.replace(group * layout.getElements(), group,
                                                          map.getNumDims(), 0),
                                              layout.getFragments(), layout.getElements(),
                                              layout.getMatrix(), layout.getMatrixDims()));
}

} // namespace

Fault wrongLaneOffset() {
  return {.name = "wrong-lane-offset",
          .faultClass = FaultClass::LaneLayout,
          .description =
              "a lane's offset along k is not scaled by the elements that each lane holds",
          .afterPass = "tile-assign-layouts",
          .rewriteIr = forEachOp<unscaleLeftInput>};
}

} // namespace tilecheck::planted
