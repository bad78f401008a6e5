#include "fuzz/faults/Fault.h"
#include "fuzz/faults/MachineCode.h"

namespace tilecheck::planted {
namespace {

void loosenFirst(Kernel &kernel) {
  // The lowest bit of the count of operations that may stay outstanding.
  const int beforeGfx12 = kernel.architecture.starts_with("gfx11") ? 4 : 8;
  const int place = kernel.architecture.starts_with("gfx12") ? 0 : beforeGfx12;
  rewriteFirstInstruction(kernel, R"(^s_waitcnt lgkmcnt\([1-9]\)$|^s_wait_dscnt 0x[1-9]$)",
                          [&](uint32_t word) { return word + (1U << place); });
}

} // namespace

Fault looseWait() {
  return {.name = "loose-wait",
          .faultClass = FaultClass::BackEnd,
          .description = "a wait for some of the loads from shared memory counts one too few",
          .rewriteKernel = loosenFirst};
}

} // namespace tilecheck::planted
