// Which element of a matrix instruction's operands each lane holds. The emulator has its own
// account of this, and the two are tested apart.
#pragma once

#include "core/formats/mlir/Upstream.h"
#include "core/target/Target.h"

namespace tilecheck::tile {

struct LaneLayout {
  /// How many each lane holds.
  int64_t elements;
  /// For A and B, the position along m or n, then along k. For C and D, along m, then along n.
  mlir::AffineExpr first, second;
  /// Which of a block intrinsic's products. For a scaled input, `second` counts blocks of elements
  /// and this is the byte within one. Otherwise 0.
  mlir::AffineExpr third;
};

int64_t lanesOf(const Intrinsic &intrinsic);

/// A and B are laid out alike.
LaneLayout inputLayout(const Intrinsic &intrinsic, mlir::AffineExpr lane, mlir::AffineExpr element);
LaneLayout scaleLayout(const Intrinsic &intrinsic, mlir::AffineExpr lane);
LaneLayout accumulatorLayout(const Intrinsic &intrinsic, mlir::AffineExpr lane,
                             mlir::AffineExpr element);

} // namespace tilecheck::tile
