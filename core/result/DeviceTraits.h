// What a device says about itself, so that trials ask only what it can give and each result lists
// the checks behind it.
#pragma once

#include <string>
#include <vector>

namespace tilecheck {

struct DeviceTraits {
  /// The checkers that watch every run, such as "bounds".
  std::vector<std::string> checkers;
  /// Subnormal inputs or results may be taken as zero.
  bool flushesSubnormals = false;
  /// A matrix instruction may round even sums of small whole numbers.
  bool inexactMatrixUnit = false;
  /// The GPU and its driver. Empty for the emulator.
  std::string description;
};

} // namespace tilecheck
