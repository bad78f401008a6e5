// The checks that can be made of a kernel from outside, where no emulator watches it: guard bands
// around each buffer, poisoned outputs, and runs that must repeat each other.
#pragma once

#include "core/kernel/Device.h"

namespace tilecheck {

/// Thrown inside a device, to end a run with this event.
struct DeviceStop : std::runtime_error {
  DeviceStop(Verdict verdict, const std::string &message)
      : runtime_error(message), verdict(verdict) {}
  Verdict verdict;
};

class HardwareKernel : public LoadedKernel {
public:
  /// Before and after each buffer. It is a multiple of every alignment.
  static constexpr size_t guardBytes = 4096;
  /// Each buffer, between its guards.
  using Memory = std::vector<std::vector<std::byte>>;

  static std::vector<std::string> checkers() {
    return {"guard-bands", "unwritten-output", "repeat"};
  }

  /// Each set of inputs is run `repeats` times, and the first at least twice.
  HardwareKernel(Kernel kernel, int repeats) : kernel(std::move(kernel)), repeats(repeats) {}

  RunOutcome run(std::span<const std::span<const std::byte>> inputs) final;
  RunOutcome runSample(std::span<const LazyInput>, uint64_t, int) final;

protected:
  /// Runs every launch on a copy of `memory`, and copies it all back. Throws DeviceStop.
  virtual void execute(Memory &memory) = 0;

  Kernel kernel;

private:
  using Inputs = std::span<const std::span<const std::byte>>;

  /// Gives the outputs, or the event of a stray store.
  RunOutcome runOnce(Inputs inputs, std::byte poison);
  CheckerEvent explainDifference(Inputs inputs, const RunOutcome &first, const RunOutcome &other,
                                 std::byte otherPoison);

  int repeats;
  bool hasRun = false;
};

} // namespace tilecheck
