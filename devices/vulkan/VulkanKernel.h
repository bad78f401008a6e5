// A SPIR-V kernel on a logical device of its own, so that losing one costs no other kernel.
#pragma once

#include "core/kernel/Device.h"
#include "devices/vulkan/Gpu.h"

namespace tilecheck::vulkan {

/// The driver compiles the kernel now. It borrows `gpu`.
std::unique_ptr<LoadedKernel> loadKernel(const Kernel &kernel, const Gpu &gpu);

} // namespace tilecheck::vulkan
