// Planted faults: bugs put into the built-in compiler from outside, to show that the harness finds
// them. A fault rewrites the config, the IR between two passes, or the finished kernel; the
// compiler itself knows of none. This header shows no MLIR.
#pragma once

#include "core/codegen/Compiler.h"

#include <span>

namespace tilecheck {

/// Public reports of miscompiles fall into all of these but the last two.
enum class FaultClass : uint8_t {
  Index,
  Barrier,
  Resource,
  LaneLayout,
  Bounds,
  CompileFailure,
  BackEnd,
  WrongPath,
  TripCount,
  Overflow,
  Initialisation,
  Precision,
  Range,
  Rounding
};

std::string_view toString(FaultClass faultClass);

/// It has at least one of the three rewrites.
struct Fault {
  std::string_view name;
  FaultClass faultClass;
  /// One line, for `list faults`.
  std::string_view description;
  /// Runs before the config verifier.
  void (*rewriteConfig)(const Problem &, const Target &, Config &) = nullptr;
  /// `rewriteIr` runs as `CompileHooks::afterPass`, for the pass of this name.
  std::string_view afterPass;
  void (*rewriteIr)(mlir::Operation *module) = nullptr;
  void (*rewriteKernel)(Kernel &) = nullptr;
  /// The targets that a run takes by default.
  Backend home = Backend::Amdgpu;
};

/// By class.
std::span<const Fault> faults();
/// Throws InputError, listing the known names, if there is no such fault.
const Fault &faultNamed(std::string_view name);

} // namespace tilecheck

/// Each is in the file of its name.
namespace tilecheck::planted {

Fault swapReductionOrder();
Fault dropOffset();
Fault deriveExtent();
Fault dropBarrier();
Fault dropLoopBarrier();
Fault dropPrologueBarrier();
Fault dropFence();
Fault divergentBarrier();
Fault undercountShared();
Fault oversizeWorkgroup();
Fault gridOnY();
Fault wrongLaneOffset();
Fault wrongAccumulatorLayout();
Fault dropKTail();
Fault adrenoSquareTile();
Fault dropStoreMask();
Fault skipReductionPad();
Fault padOneOperand();
Fault signedBoundsCheck();
Fault skipWorkgroups();
Fault leaveUnlowered();
Fault abortCompiler();
Fault dropWait();
Fault looseWait();
Fault endlessKernel();
Fault promoteGenericConv();
Fault duplicateWorkgroups();
Fault longPrologue();
Fault shortPrefetch();
Fault narrowOffset();
Fault skipZeroing();
Fault repeatZeroing();
Fault skipClear();
Fault accumulateF16();
Fault truncateInputs();
Fault bf16AsF16();
Fault limitF32Range();
Fault flushF16Inputs();
Fault flushF16Results();
Fault saturateF16();
Fault zeroLargeResults();
Fault skipZeroTerms();
Fault roundTwice();
Fault tiesAway();

} // namespace tilecheck::planted
