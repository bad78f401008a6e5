// The device that runs AMDGPU code objects on HIP's first GPU, which HIP_VISIBLE_DEVICES chooses.
// The runtime starts once in a process, and does not survive a fork.
#pragma once

#include "core/kernel/Device.h"

namespace tilecheck {

const DeviceReport &reportOnHip();
/// If the report has an obstacle, the device refuses every kernel.
std::unique_ptr<Device> makeHipDevice();

} // namespace tilecheck
