#include "subjects/builtin/faults/Rewrites.h"

namespace tilecheck::planted {
namespace {

void abortOn(memref::AllocOp) { llvm::report_fatal_error("cannot place a shared buffer"); }

} // namespace

Fault abortCompiler() {
  return {.name = "abort-compiler",
          .faultClass = FaultClass::CompileFailure,
          .description = "the compiler aborts on a kernel that uses shared memory",
          .afterPass = "tile-promote",
          .rewriteIr = forEachOp<abortOn>};
}

} // namespace tilecheck::planted
