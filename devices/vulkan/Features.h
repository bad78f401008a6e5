// Whether a device can give a kernel what it needs.
#pragma once

#include "core/kernel/Kernel.h"
#include "devices/vulkan/Gpu.h"

namespace tilecheck::vulkan {

/// The features to enable for `kernel`, and no others. Throws DeviceStop, naming the feature or the
/// limit, if the device falls short.
Features featuresFor(const Kernel &kernel, const Gpu &gpu);

} // namespace tilecheck::vulkan
