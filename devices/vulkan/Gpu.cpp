#include "devices/vulkan/Gpu.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace tilecheck::vulkan {
namespace {

std::vector<MatrixProperties> matricesOf(VkPhysicalDevice handle) {
  using Query = VkResult (*)(VkPhysicalDevice, uint32_t *, MatrixProperties *);
  std::vector<MatrixProperties> matrices = Api::list(
      MatrixProperties{},
      Api::get().find<Query>("vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"), handle);
  std::erase_if(matrices, [](const MatrixProperties &each) {
    return each.saturates || each.scope != VK_SCOPE_SUBGROUP_NV;
  });
  return matrices;
}

} // namespace

VkPhysicalDeviceFeatures2 *Features::chain(bool withVulkan13, bool withMatrices) {
  v10.pNext = &v11;
  v11.pNext = &v12;
  v12.pNext = withVulkan13 ? &v13 : nullptr;
  v13.pNext = withMatrices ? &matrices : nullptr;
  return &v10;
}

Gpu::Gpu(VkPhysicalDevice handle) : handle(handle) {
  const Api &vk = Api::get();
  vk.vkGetPhysicalDeviceProperties(handle, &v10);
  if (v10.apiVersion < VK_API_VERSION_1_2)
    return;
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &v11};
  v11.pNext = &v12;
  v12.pNext = hasVulkan13() ? &v13 : nullptr;
  vk.vkGetPhysicalDeviceProperties2(handle, &properties);
  const bool hasMatrices =
      hasVulkan13() &&
      std::ranges::any_of(Api::list(VkExtensionProperties{},
                                    vk.vkEnumerateDeviceExtensionProperties, handle, nullptr),
                          [](const VkExtensionProperties &each) {
                            return std::string_view(each.extensionName) == matrixExtension;
                          });
  vk.vkGetPhysicalDeviceFeatures2(handle, features.chain(hasVulkan13(), hasMatrices));
  if (features.matrices.cooperativeMatrix)
    matrices = matricesOf(handle);
  const auto families =
      Api::list(VkQueueFamilyProperties{}, vk.vkGetPhysicalDeviceQueueFamilyProperties, handle);
  computeQueueFamily = std::ranges::find_if(families,
                                            [](const VkQueueFamilyProperties &each) {
                                              return each.queueFlags & VK_QUEUE_COMPUTE_BIT;
                                            }) -
                       families.begin();
}

std::string Gpu::description() const {
  return fmt::format("{}, {} {}, Vulkan {}.{}", v10.deviceName, v12.driverName, v12.driverInfo,
                     VK_API_VERSION_MAJOR(v10.apiVersion), VK_API_VERSION_MINOR(v10.apiVersion));
}

VulkanLimits Gpu::limits() const {
  static const std::map<VkComponentTypeNV, ElementType> types{
      {VK_COMPONENT_TYPE_FLOAT16_NV, ElementType::F16},
      {VK_COMPONENT_TYPE_FLOAT32_NV, ElementType::F32},
      {VK_COMPONENT_TYPE_SINT8_NV, ElementType::I8},
      {VK_COMPONENT_TYPE_SINT32_NV, ElementType::I32}};
  VulkanLimits limits{
      static_cast<int>(v11.subgroupSize),
      std::min(v10.limits.maxComputeWorkGroupInvocations, v10.limits.maxComputeWorkGroupSize[0]),
      v10.limits.maxComputeSharedMemorySize};
  for (const MatrixProperties &each : matrices)
    if (each.a == each.b && each.c == each.result && types.contains(each.a) &&
        types.contains(each.c))
      if (const Intrinsic *usable =
              findCooperativeMatrix(each.m, each.n, each.k, types.at(each.a), types.at(each.c)))
        limits.matrices.push_back(*usable);
  return limits;
}

std::vector<Gpu> listGpus() {
  const Api &vk = Api::get();
  std::vector<Gpu> gpus;
  for (VkPhysicalDevice handle :
       Api::list(VkPhysicalDevice{}, vk.vkEnumeratePhysicalDevices, vk.instance))
    gpus.emplace_back(handle);
  std::ranges::sort(gpus, std::greater<>(), [](const Gpu &gpu) {
    return std::tuple(!gpu.isCpu(), gpu.v10.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
                      gpu.v10.apiVersion, std::to_array(gpu.v11.deviceUUID));
  });
  return gpus;
}

} // namespace tilecheck::vulkan
