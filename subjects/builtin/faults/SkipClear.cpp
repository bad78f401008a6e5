#include "subjects/builtin/faults/Fault.h"

namespace tilecheck::planted {
namespace {

void dropLaunch(Kernel &kernel) {
  std::erase_if(kernel.launches, [](const Launch &launch) { return launch.entry == "clear"; });
}

} // namespace

Fault skipClear() {
  return {.name = "skip-clear",
          .faultClass = FaultClass::Initialisation,
          .description = "the padding of a padded result is never zeroed",
          .rewriteKernel = dropLaunch};
}

} // namespace tilecheck::planted
