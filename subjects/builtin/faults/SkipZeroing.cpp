#include "subjects/builtin/faults/Rewrites.h"

namespace tilecheck::planted {
namespace {

void startFromResult(ScatterOp scatter) {
  auto product = scatter.getValue().getDefiningOp<linalg::GenericOp>();
  if (!product || !configOf(product))
    return;
  auto zeros = product.getOutputs()[0].getDefiningOp<linalg::FillOp>();
  if (!zeros)
    return;
  product->moveBefore(scatter);
  IRRewriter rewriter(product);
  rewriter.replaceOp(zeros, Window::of(scatter).gather(rewriter, scatter.getLoc()));
}

} // namespace

Fault skipZeroing() {
  return {.name = "skip-zeroing",
          .faultClass = FaultClass::Initialisation,
          .description = "sums start from what the result holds, as if the caller had zeroed it",
          .afterPass = "import",
          .rewriteIr = forEachOp<startFromResult>};
}

} // namespace tilecheck::planted
