// One installation of IREE: its two programs, and what they can do.
#pragma once

#include "core/target/Target.h"

#include <filesystem>

namespace tilecheck::iree {

inline constexpr const char *noCachingFlag = "--hip_async_caching=false";

struct Tools {
  std::filesystem::path compiler, runner;
  std::string version;
  /// Its name has changed between releases. Empty if there is no ROCm target.
  std::string targetFlag;
  bool hasHipDriver = false, hasVulkanTarget = false, hasVulkanDriver = false;
  /// Whether its HIP driver has `noCachingFlag`, which came in 3.5.0.
  bool cachesBuffers = false;

  /// What it lacks for such targets, and how to build that in. Empty if nothing.
  std::string obstacleFor(Backend backend) const;
};

/// The absolute form of `folder`, or if that is empty, the folder of the iree-compile on the PATH.
/// Throws InputError if there is none.
std::string findFolder(const std::string &folder);

/// A flag of iree-compile, which runs in a sandbox. What it names need not exist yet.
std::string flagWithAbsolutePath(const std::string &flag);

/// Each folder is tried once in a process. Throws InputError unless both programs are there and
/// work.
const Tools &toolsIn(const std::string &folder, double seconds);

} // namespace tilecheck::iree
