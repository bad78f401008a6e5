// What a kernel does to its data, with everything else left out.
//
// In most kernels the data decide no branch, no address and no lane mask. The checkers then find
// the same in every run, and so do the instructions that compute addresses and count loops. A trace
// has only the remaining instructions, in the order in which they ran, with their addresses filled
// in.
#pragma once

#include "devices/emulator/trace/LoadPlan.h"

#include <vector>

namespace tilecheck::emulator {

/// Each comment gives the meaning of the step's `number`, and then the words that follow the step.
enum class StepKind : uint8_t {
  /// The wave that the next steps belong to.
  SwitchWave,
  /// No number. The wave's float mode.
  SetMode,
  /// A scalar register. Its value.
  SetScalar,
  /// A slot. An index into `LaunchTrace::fixedBits`.
  SetVector,
  /// The slot to write. The slot to read, and the low and the high half of a lane mask.
  Copy,
  /// An instruction of the program, which is run by its usual handler.
  Compute,
  /// An instruction whose RegisterOperation is run. `isHighHalf` picks the second of two halves.
  Operate,
  /// The first slot. An index into `LaunchTrace::patterns`, and the offset that the pattern is
  /// added to.
  Load,
  Store,
  /// Like `Load`, for whole vector registers and with no sign extension.
  LoadRegisters,
  /// The first vector register. The offset, at which all lanes load the same words.
  Broadcast,
  /// A vector register. The offset, from which the lanes load consecutive words, or half words.
  LoadWords,
  LoadHalfWords,
  /// A scalar register. The offset.
  LoadScalar,
};

/// A slot holds a word for each lane of a wave. The vector registers come first. Then come the
/// slots that a direct-to-LDS load passes through, and then the words of scratch memory.
inline constexpr uint32_t firstStagingSlot = vectorRegisterCount;
inline constexpr uint32_t firstScratchSlot = firstStagingSlot + 4;

struct Step {
  static constexpr int numberBits = 18;

  StepKind kind : 4;
  /// The fields before `number` are mostly for loads and stores. `bytes` is for each lane.
  uint32_t bytes : 5 = 0;
  uint32_t isShared : 1 = 0, isSigned : 1 = 0;
  /// For `d16`, which accesses one half of a register.
  uint32_t isHalf : 1 = 0, isHighHalf : 1 = 0, keepsOtherHalf : 1 = 0;
  uint32_t number : numberBits = 0;
};

/// The bits of a slot that do not depend on the data.
struct FixedBits {
  Lanes mask, values;

  bool operator==(const FixedBits &) const = default;
};

/// Some or all of the workgroups of one launch.
struct LaunchTrace {
  /// An index into `Kernel::launches`.
  size_t launch = 0;
  uint32_t waves = 0, lanes = 0, slots = 0;
  uint64_t sharedBytes = 0;
  /// For each workgroup: its steps, each followed by its words.
  std::vector<std::vector<uint32_t>> workgroups;
  std::vector<LanePattern> patterns;
  /// The plan for each of `patterns`.
  std::vector<LoadPlan> loadPlans;
  std::vector<FixedBits> fixedBits;
};

struct Trace {
  /// A load may run this far past the end of a memory.
  static constexpr uint64_t paddingBytes = 64;

  /// The kernel's buffers lie in one block of memory, at these offsets.
  std::vector<uint64_t> bufferOffsets;
  uint64_t memoryBytes = 0;
  /// In the order of the launches.
  std::vector<LaunchTrace> launches;
};

} // namespace tilecheck::emulator
