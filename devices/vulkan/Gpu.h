// A physical device, and what it can do.
#pragma once

#include "core/target/VulkanLimits.h"
#include "devices/vulkan/Api.h"

namespace tilecheck::vulkan {

struct Features {
  /// Chains those that the device knows, and returns the head.
  VkPhysicalDeviceFeatures2 *chain(bool withVulkan13, bool withMatrices);

  VkPhysicalDeviceFeatures2 v10{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  VkPhysicalDeviceVulkan11Features v11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
  VkPhysicalDeviceVulkan12Features v12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan13Features v13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  MatrixFeatures matrices;
};

struct Gpu {
  explicit Gpu(VkPhysicalDevice handle);

  bool isCpu() const { return v10.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU; }
  bool hasVulkan13() const { return v10.apiVersion >= VK_API_VERSION_1_3; }
  std::string description() const;
  VulkanLimits limits() const;

  VkPhysicalDevice handle;
  VkPhysicalDeviceProperties v10{};
  /// All that follows is zero before Vulkan 1.2.
  VkPhysicalDeviceVulkan11Properties v11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): no driver has the id 0.
  VkPhysicalDeviceVulkan12Properties v12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
  VkPhysicalDeviceVulkan13Properties v13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
  Features features;
  /// Those that a subgroup computes without saturating.
  std::vector<MatrixProperties> matrices;
  uint32_t computeQueueFamily = 0;
};

/// The best first: GPUs before CPUs, and newer before older. Throws DeviceStop.
std::vector<Gpu> listGpus();

} // namespace tilecheck::vulkan
