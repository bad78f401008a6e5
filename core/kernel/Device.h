// What runs a Kernel. Whatever is wrong with the kernel, or beyond the device, comes back as an
// event; a device throws only HarnessError, for its own failures.
#pragma once

#include "core/kernel/Kernel.h"
#include "core/result/CheckerEvent.h"
#include "core/result/DeviceTraits.h"

#include <functional>
#include <memory>
#include <span>

namespace tilecheck {

/// Fills `bytes` with an input's contents from `offset`, which is a multiple of the alignment.
using LazyInput = std::function<void(uint64_t offset, std::span<std::byte> bytes)>;
inline constexpr uint64_t lazyInputAlignment = 64;

/// Bytes of an output that a sample of workgroups wrote.
struct WrittenPiece {
  uint64_t offset = 0;
  std::vector<std::byte> bytes;
  /// If not, a workgroup of a later launch that did not run might have written them again.
  bool isFinal = true;
};

/// What a sample ran of one launch.
struct LaunchSample {
  uint64_t workgroups = 0;
  std::vector<uint64_t> ran;
  uint64_t waveInstructions = 0;
};

struct RunOutcome {
  /// One for each output buffer, in order. If there is an event, there may be none.
  std::vector<std::vector<std::byte>> outputs;
  /// What their even and their odd bytes held before the run.
  std::array<std::byte, 2> poison{};
  /// In their place, after `runSample`: what was written of the first.
  std::vector<WrittenPiece> pieces;
  std::vector<LaunchSample> samples;
  bool leftWorkgroupsOut = false;
  /// Another program did the work, and none of it on the device, whose checkers so saw nothing.
  bool bypassedDevice = false;
  /// The first decides the verdict.
  std::vector<CheckerEvent> events;
  /// What is odd about the kernel, but not wrong.
  std::vector<std::string> notes;
  /// Instructions executed, each counted once a wave; 0 where the device cannot tell.
  uint64_t waveInstructions = 0;
};

/// A kernel that is ready to run any number of times, each on fresh memory.
class LoadedKernel {
public:
  virtual ~LoadedKernel() = default;

  /// `inputs` has the contents of each input buffer, in order.
  virtual RunOutcome run(std::span<const std::span<const std::byte>> inputs) = 0;
  /// Runs a few workgroups of each launch, in time and memory that do not grow with the buffers.
  /// Which ones depends on `seed`, and on `round`, which counts a kernel's runs from 0.
  virtual RunOutcome runSample(std::span<const LazyInput> inputs, uint64_t seed, int round) = 0;
};

class Device {
public:
  virtual ~Device() = default;

  virtual std::string_view name() const = 0;
  virtual DeviceTraits traits() const = 0;
  /// Why the device cannot run the kernel, if that shows without trying.
  virtual std::optional<CheckerEvent> refusalOf(const Kernel &) const { return std::nullopt; }
  /// Code that cannot be loaded gives a kernel whose every run reports why.
  virtual std::unique_ptr<LoadedKernel> load(const Kernel &kernel) = 0;
};

/// What a GPU's runtime offers on this machine.
struct DeviceReport {
  /// Why nothing can run on it, and how to mend that. Empty if it works.
  std::string obstacle;
  /// The GPU that is used and its driver, and the ones that are passed over.
  std::string description;
  std::vector<std::string> others;
  /// For HIP.
  std::string architecture;
  /// For Vulkan: the text of its VulkanLimits, and its UUID in hexadecimal.
  std::string limits, uuid;
};

} // namespace tilecheck
