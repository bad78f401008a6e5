// How another program is made to run its kernels on the emulator.
#pragma once

#include "core/support/Sandbox.h"

namespace tilecheck {

/// Throws HarnessError if it is not where it belongs, beside this program's folder.
std::filesystem::path standInLibrary();

/// With it, a program finds the stand-in in place of the HIP runtime.
Environment standInEnvironment(const std::string &target, const std::filesystem::path &journal);

} // namespace tilecheck
