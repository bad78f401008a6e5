#include "subjects/builtin/faults/Rewrites.h"

namespace tilecheck::planted {
namespace {

void swapOuterLoops(linalg::GenericOp op) {
  auto gather = configOf(op) ? op.getInputs().back().getDefiningOp<GatherOp>() : nullptr;
  if (!gather || !gather.getRule().getMerges())
    return;
  const RuleAttr rule = gather.getRule();
  SmallVector<Attribute> merges(rule.getMerges().getValue());
  const auto merge = cast<MergeAttr>(merges.front());
  Builder builder(op);
  auto swapped = [&](DenseI64ArrayAttr list) {
    SmallVector<int64_t> entries(list.asArrayRef());
    std::swap(entries[0], entries[1]);
    return builder.getDenseI64ArrayAttr(entries);
  };
  merges.front() = MergeAttr::get(op.getContext(), merge.getDim(), swapped(merge.getSizes()),
                                  swapped(merge.getValid()));
  SmallVector<AffineExpr> loops(
      builder.getMultiDimIdentityMap(rule.getMap().getNumDims()).getResults());
  std::swap(loops[merge.getDim()], loops[merge.getDim() + 1]);
  gather.setRuleAttr(RuleAttr::get(
      op.getContext(), rule.getMap().replaceDimsAndSymbols(loops, {}, loops.size(), 0),
      rule.getChecked(), rule.getZeroInsertion(), builder.getArrayAttr(merges)));
}

} // namespace

Fault swapReductionOrder() {
  return {.name = "swap-reduction-order",
          .faultClass = FaultClass::Index,
          .description = "one input of an implicit GEMM takes two merged loops in the other order",
          .afterPass = "tile-convolution-to-igemm",
          .rewriteIr = forEachOp<swapOuterLoops>};
}

} // namespace tilecheck::planted
