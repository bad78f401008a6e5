// Planted faults: bugs put into the built-in compiler from outside, to show that the harness finds
// them. A fault rewrites the config, the IR between two passes, or the finished kernel; the
// compiler itself knows of none. This header shows no MLIR.
#pragma once

#include "core/codegen/Compiler.h"

#include <span>

namespace tilecheck {

/// The classes that public reports of miscompiles fall into.
enum class Cause : uint8_t {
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
  Precision
};

std::string_view toString(Cause cause);

/// It has at least one of the three rewrites.
struct Fault {
  std::string_view name;
  Cause cause;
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

/// By cause.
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

} // namespace tilecheck::planted
