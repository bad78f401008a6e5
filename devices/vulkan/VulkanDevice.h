// The device that runs SPIR-V, on the best Vulkan device at hand, or on the first whose description
// holds the text of TILECHECK_VULKAN_DEVICE. Vulkan starts once in a process, and hangs in a child
// that is forked afterwards.
#pragma once

#include "core/kernel/Device.h"

#include <filesystem>

namespace tilecheck {

/// Where set-up unpacks a lavapipe, whether or not it has.
std::filesystem::path ownLavapipeFolder();
/// Shows that one to the Vulkan loader of this process and its children, beside the system's
/// drivers.
void addOwnLavapipe();

/// A driver that fails the self-test is an obstacle.
const DeviceReport &reportOnVulkan();
/// If the report has an obstacle, the device refuses every kernel.
std::unique_ptr<Device> makeVulkanDevice();

} // namespace tilecheck
