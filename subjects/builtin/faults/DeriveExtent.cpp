#include "subjects/builtin/faults/Rewrites.h"

namespace tilecheck::planted {
namespace {

void trimToLastIndex(GatherOp gather) {
  auto buffer = cast<BlockArgument>(gather.getBuffer());
  const auto type = cast<MemRefType>(buffer.getType());
  const RuleAttr rule = gather.getRule();
  if (!gather.getType().hasStaticShape() || rule.getZeroInsertion())
    return;
  SmallVector<int64_t> shape(type.getShape());
  for (auto [extent, index] : llvm::zip_equal(shape, rule.getMap().getResults())) {
    const LinearIndex linear = *matchLinearIndex(index, rule.getMap().getNumDims());
    int64_t last = linear.offset;
    for (auto [coefficient, size] :
         llvm::zip_equal(linear.coefficients, gather.getType().getShape()))
      last += std::max<int64_t>(coefficient, 0) * (size - 1);
    extent = std::min(extent, std::max<int64_t>(last + 1, 1));
  }
  buffer.setType(type.clone(shape));
  auto function = gather->getParentOfType<func::FuncOp>();
  function.setType(Builder(function).getFunctionType(function.front().getArgumentTypes(), {}));
}

} // namespace

Fault deriveExtent() {
  return {.name = "derive-extent",
          .faultClass = FaultClass::Index,
          .description = "an extent is derived from the loops, though a stride leaves elements "
                         "that no window reaches",
          .afterPass = "import",
          .rewriteIr = forEachOp<trimToLastIndex>};
}

} // namespace tilecheck::planted
