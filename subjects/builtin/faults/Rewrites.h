// What the faults that rewrite IR share.
#pragma once

#include "core/codegen/dialect/Tile.h"
#include "subjects/builtin/faults/Fault.h"

namespace tilecheck::planted {

// They are written in the code generator's vocabulary.
using namespace tile;

/// Calls `Rewrite` on each op of the type that it takes.
template <auto Rewrite>
void forEachOp(Operation *module) {
  module->walk(Rewrite);
}

/// Only the innermost loops are.
inline bool isPrefetched(scf::ForOp loop) {
  return loop->getParentOfType<func::FuncOp>()->hasAttr(prefetchName) &&
         loop.getOps<scf::ForOp>().empty();
}

} // namespace tilecheck::planted
