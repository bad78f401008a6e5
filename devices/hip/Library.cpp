#include "devices/hip/Library.h"

#include "devices/hardware/HardwareKernel.h"

#include <dlfcn.h>
#include <fmt/core.h>

namespace tilecheck::hip {
namespace {

void *openRuntime() {
  for (const char *name : {"libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6",
                           "libamdhip64.so.5", "/opt/rocm/lib/libamdhip64.so"})
    if (void *handle = dlopen(name, RTLD_NOW | RTLD_LOCAL))
      return handle;
  throw DeviceStop(
      Verdict::Unsupported,
      "there is no HIP runtime; install ROCm, or put libamdhip64.so on LD_LIBRARY_PATH");
}

Verdict verdictOf(hipError_t error) {
  switch (error) {
  case hipErrorIllegalAddress:
    return Verdict::OutOfBounds;
  case hipErrorLaunchFailure:
  case hipErrorAssert:
    return Verdict::Crash;
  case hipErrorLaunchTimeOut:
    return Verdict::Timeout;
  case hipErrorLaunchOutOfResources:
  case hipErrorInvalidConfiguration:
    return Verdict::Resource;
  default:
    return Verdict::Unsupported;
  }
}

} // namespace

Library::Library() {
  void *const handle = openRuntime();
  auto find = [&]<typename Function>(Function &function, const char *name) {
    function = reinterpret_cast<Function>(dlsym(handle, name));
    if (!function)
      throw DeviceStop(Verdict::Unsupported, fmt::format("the HIP runtime lacks {}", name));
  };
  find(init, "hipInit");
  find(getDeviceCount, "hipGetDeviceCount");
  find(runtimeGetVersion, "hipRuntimeGetVersion");
  find(getErrorName, "hipGetErrorName");
  find(getDeviceProperties, "hipGetDeviceProperties");
  find(allocate, "hipMalloc");
  find(release, "hipFree");
  find(copy, "hipMemcpy");
  find(moduleLoadData, "hipModuleLoadData");
  find(moduleUnload, "hipModuleUnload");
  find(moduleGetFunction, "hipModuleGetFunction");
  find(moduleLaunchKernel, "hipModuleLaunchKernel");
  find(synchronize, "hipDeviceSynchronize");
  getLaterProperties =
      reinterpret_cast<decltype(getLaterProperties)>(dlsym(handle, "hipGetDevicePropertiesR0600"));
  Dl_info owner{};
  dladdr(reinterpret_cast<void *>(init), &owner);
  file = owner.dli_fname;
}

void Library::check(hipError_t error, const char *action) const {
  if (error != hipSuccess)
    throw DeviceStop(verdictOf(error), fmt::format("HIP could not {}: {} ({})", action,
                                                   getErrorName(error), static_cast<int>(error)));
}

} // namespace tilecheck::hip
