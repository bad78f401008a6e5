// Adds the waits that LLVM 22's back end leaves out. LLVM would count a wait that is added before
// it runs, so the affected kernels go through assembly text.
#pragma once

#include <llvm/IR/Module.h>

#include <string>
#include <string_view>

namespace tilecheck::tile {

using AssemblyPatch = std::string (*)(const std::string &assembly);

/// Returns null if the module needs no patch.
AssemblyPatch patchForMissingWaits(const llvm::Module &module, std::string_view chip);

} // namespace tilecheck::tile
