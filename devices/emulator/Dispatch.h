// One launch: arguments and initial registers as the HSA ABI gives them, then its workgroups.
#pragma once

#include "core/kernel/Device.h"
#include "devices/emulator/Emulator.h"
#include "devices/emulator/Sample.h"
#include "devices/emulator/isa/Program.h"
#include "devices/emulator/memory/AddressSpace.h"

#include <deque>

namespace tilecheck::emulator {

/// What the launches of one run share.
struct LaunchContext {
  const Program &program;
  const EmulatorOptions &options;
  AddressSpace global;
  /// Where each of the kernel's buffers lies.
  std::vector<uint64_t> bufferBases;
  /// Keeps each launch's arguments alive for as long as `global` maps them.
  std::deque<std::vector<std::byte>> constants;
  /// Launches add their instructions, their notes and the event that ends one.
  RunOutcome outcome;
};

/// Runs every workgroup, or a `sample`, whose counts are filled in here.
void dispatch(LaunchContext &context, const KernelInfo &kernel, const Launch &launch,
              std::optional<SampleRequest> sample);

} // namespace tilecheck::emulator
