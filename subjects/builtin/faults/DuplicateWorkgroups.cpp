#include "subjects/builtin/faults/Rewrites.h"

namespace tilecheck::planted {
namespace {

constexpr int64_t multiple = 8;

void wrapAround(gpu::BlockIdOp id) {
  auto function = id->getParentOfType<func::FuncOp>();
  const AffineMap grid = function->getAttrOfType<AffineMapAttr>(workgroupsName).getValue();
  if (!grid.isSingleConstant() || grid.getSingleConstantResult() < multiple)
    return;
  OpBuilder builder(id->getBlock(), std::next(id->getIterator()));
  auto wrapped = arith::RemUIOp::create(
      builder, id.getLoc(), id,
      arith::ConstantIndexOp::create(builder, id.getLoc(), grid.getSingleConstantResult()));
  id.getResult().replaceAllUsesExcept(wrapped, wrapped);
  function->setAttr(workgroupsName,
                    AffineMapAttr::get(AffineMap::get(
                        0, grid.getNumSymbols(), grid.getResult(0).ceilDiv(multiple) * multiple)));
}

} // namespace

Fault duplicateWorkgroups() {
  return {.name = "duplicate-workgroups",
          .faultClass = FaultClass::WrongPath,
          .description = "the grid is rounded up to a multiple of eight, and the extra workgroups "
                         "repeat the first",
          .afterPass = "tile-map-workgroups",
          .rewriteIr = forEachOp<wrapAround>};
}

} // namespace tilecheck::planted
