// The devices that are not the emulator, by name: "vulkan" and "hip".
#pragma once

#include "subjects/Subject.h"

namespace tilecheck {

/// Only in a process that forks no worker afterwards. Both throw InputError for any other name.
std::unique_ptr<Device> makeGpu(std::string_view name);
/// Asks in a child process, so that this one may still fork, and outlives a driver that crashes.
const DeviceReport &reportOn(std::string_view name);

/// For a kernel of the built-in compiler, whose SPIR-V has been validated.
std::variant<Runnable, CheckerEvent> loadOn(Device &device, const Kernel &kernel);

} // namespace tilecheck
