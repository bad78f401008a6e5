// Reading, through iree-compile, the dialects that only IREE has.
#pragma once

#include <string>

namespace tilecheck::iree {

/// For `MlirOptions::lower`. An empty `folder` means the PATH. Throws InputError.
std::string lowerToLinalg(const std::string &folder, const std::string &text, double seconds);

} // namespace tilecheck::iree
