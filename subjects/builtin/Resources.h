// What a kernel takes of a GPU, as its own code declares.
#pragma once

#include "core/kernel/Kernel.h"

#include <map>

namespace tilecheck {

/// For `ResultRecord::resources`. The code must be the built-in compiler's.
std::map<std::string, int64_t> resourcesOf(const Kernel &kernel);

} // namespace tilecheck
