#include "subjects/builtin/faults/Rewrites.h"

namespace tilecheck::planted {
namespace {

void dropOffsets(GatherOp gather) {
  const RuleAttr rule = gather.getRule();
  const unsigned loops = rule.getMap().getNumDims();
  SmallVector<AffineExpr> indices(rule.getMap().getResults());
  for (AffineExpr &index : indices) {
    const LinearIndex linear = *matchLinearIndex(index, loops);
    if (llvm::any_of(linear.coefficients, [](int64_t each) { return each > 1; }))
      index = index - linear.offset;
  }
  gather.setRuleAttr(RuleAttr::get(gather.getContext(),
                                   AffineMap::get(loops, 0, indices, gather.getContext()),
                                   rule.getChecked(), rule.getZeroInsertion(), rule.getMerges()));
}

} // namespace

Fault dropOffset() {
  return {.name = "drop-offset",
          .faultClass = FaultClass::Index,
          .description = "a strided index loses its constant offset",
          .afterPass = "import",
          .rewriteIr = forEachOp<dropOffsets>};
}

} // namespace tilecheck::planted
