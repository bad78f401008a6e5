#include "subjects/builtin/faults/Rewrites.h"

namespace tilecheck::planted {
namespace {

void unmask(StoreOp store) {
  if (!isShared(store.getBuffer()))
    store.getMaskMutable().clear();
}

} // namespace

Fault dropStoreMask() {
  return {.name = "drop-store-mask",
          .faultClass = FaultClass::Bounds,
          .description = "a partial tile of the result is stored whole",
          .afterPass = "tile-vectorize-accesses",
          .rewriteIr = forEachOp<unmask>};
}

} // namespace tilecheck::planted
