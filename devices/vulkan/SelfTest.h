// A kernel that a sound driver gets right, so that a driver's bug is not blamed on a compiler.
#pragma once

#include "devices/vulkan/Gpu.h"

namespace tilecheck::vulkan {

/// What the driver got wrong; empty if nothing.
std::string selfTest(const Gpu &gpu);

} // namespace tilecheck::vulkan
