// One wavefront: its registers, their checker state, and the memories that it can access.
#pragma once

#include "devices/emulator/checkers/Barriers.h"
#include "devices/emulator/checkers/GlobalHandovers.h"
#include "devices/emulator/checkers/StaleScalars.h"
#include "devices/emulator/checkers/UndefinedBits.h"
#include "devices/emulator/checkers/UndefinedBranches.h"
#include "devices/emulator/checkers/WaitStates.h"
#include "devices/emulator/checkers/Waits.h"
#include "devices/emulator/memory/AddressSpace.h"
#include "devices/emulator/memory/ScratchMemory.h"
#include "devices/emulator/memory/SharedMemory.h"

namespace tilecheck::emulator {

class Program;

class AccessObserver {
public:
  virtual ~AccessObserver() = default;
  /// Called after each access that `lanes` attempted. `access.lanes` are those that were in range.
  virtual void onAccess(const Memory &memory, const Access &access, uint64_t lanes,
                        bool isStore) = 0;
};

/// What the waves of a workgroup have in common.
struct WorkgroupState {
  const AddressSpace &global;
  /// The log of accesses to `global`.
  AccessLog &log;
  SharedMemory shared;
  /// Whether the checkers are on.
  bool checked = true;
  /// If false, every value counts as defined, and no instruction is checked for what its registers
  /// wait for. The checkers of memory and barriers still run.
  bool checksRegisters = checked;
  Barriers barriers;
  GlobalHandovers globalHandovers;
  /// The registers beyond those that the kernel's descriptor asks for.
  RegisterSet unallocated;
  /// The workgroup's linear index in the grid, with x varying fastest.
  uint64_t workgroup = 0;
  AccessObserver *observer = nullptr;
};

class Wave {
public:
  enum class State : uint8_t { Running, AtBarrier, Ended };

  Wave(const Program &program, uint32_t lanes, uint32_t scratchBytes,
       WorkgroupState &workgroupState, uint8_t index);

  /// Makes the wave's registers and scratch memory undefined, enables the first `activeLanes`
  /// lanes, and jumps to `entry`.
  void start(uint64_t entry, uint32_t activeLanes);
  /// Sets the initial value of scalar registers, or of a vector register's existing lanes, and
  /// marks them defined.
  void initialize(uint16_t first, unsigned count, uint64_t value);
  void initialize(uint16_t first, const Lanes &values);
  /// Throws Stop if no instruction starts at `address`.
  void jump(uint64_t address);

  const Program &code() const { return program; }

  uint64_t exec() const { return readRegisters(execRegister, 2) & everyLane; }
  void setExec(uint64_t mask) { writeRegisters(execRegister, lanes / 32, mask); }
  uint64_t allLanes() const { return everyLane; }
  bool areAllLanesActive() const { return exec() == everyLane; }
  /// Whether a RegisterOperation would give the same result as its instruction.
  bool canRunOperations() const { return areAllLanesActive() && mode.isDefault(); }

  /// The lanes that the workgroup has threads for.
  uint64_t existingLanes() const { return existing; }
  uint64_t lanesOf(const Instruction &instruction) const {
    if (instruction.effects.laneScope == LaneScope::Active) [[likely]]
      return exec();
    return instruction.effects.laneScope == LaneScope::All
               ? allLanes()
               : uint64_t{1} << readScalar(instruction.operands.back()) % lanes;
  }
  Place placeAt(const Instruction &instruction) const {
    return {&instruction, nullptr, 0, workgroupState.workgroup, index, noLane};
  }
  bool scc() const { return scalars[sccRegister] & 1; }
  void setScc(bool value) { scalars[sccRegister] = value; }

  /// Reads one or two consecutive scalar registers.
  uint64_t readRegisters(uint16_t first, unsigned count) const {
    return scalars[first] | (count > 1 ? uint64_t{scalars[first + 1]} << 32 : 0);
  }
  void writeRegisters(uint16_t first, unsigned count, uint64_t value) {
    scalars[first] = value;
    if (count > 1)
      scalars[first + 1] = value >> 32;
  }
  uint64_t readScalar(const Operand &operand) const {
    return operand.kind == Operand::Kind::Scalar ? readRegisters(operand.index, operand.count)
                                                 : operand.bits;
  }
  void writeScalar(const Operand &operand, uint64_t value) {
    if (operand.kind == Operand::Kind::Scalar)
      writeRegisters(operand.index, operand.count, value);
  }

  /// All lanes of a vector register, regardless of EXEC.
  Lanes &vector(unsigned number) { return vectors[number]; }
  const Lanes &vector(unsigned number) const { return vectors[number]; }

  /// The words of a register: one for a scalar register, and one per lane for a vector register.
  std::span<uint32_t> wordsOf(RegisterId id) {
    return isScalar(id) ? std::span(&scalars[id - vectorRegisterCount], 1)
                        : std::span(vectors[id].data(), lanes);
  }

  /// Returns word `word` of an operand in each lane, with its modifiers applied. The result may
  /// refer to `storage`.
  const Lanes &read(const Operand &operand, unsigned word, Lanes &storage) const {
    if (operand.isVector() && !operand.isModified) [[likely]]
      return vectors[operand.index + word];
    return prepare(operand, word, storage);
  }
  /// Expands a lane mask to 0 or 1 in each lane.
  const Lanes &readFlags(const Operand &operand, Lanes &storage) const;
  /// Writes the operand's field, in the active lanes.
  void write(const Operand &operand, unsigned word, const Lanes &values);
  /// The mask of the active lanes whose flag is 1.
  uint64_t packFlags(const Lanes &flags) const;

  const Generation &generation;
  const uint32_t lanes;
  const uint8_t index;
  WorkgroupState &workgroupState;
  ScratchMemory scratch;
  UndefinedBits undefined;
  UndefinedBranches undefinedBranches;
  Waits waits;
  WaitStates waitStates;
  StaleScalars staleScalars;
  FloatMode mode;
  /// What the wave last read from a clock.
  uint64_t clock = 0;
  const Instruction *next = nullptr;
  State state = State::Running;
  /// The current instruction must change only registers, as when it is probed (see Probing.h).
  bool isProbing = false;
  /// The number of instructions executed since `start`.
  uint64_t executed = 0;

private:
  [[gnu::noinline]] const Lanes &prepare(const Operand &operand, unsigned word,
                                         Lanes &storage) const;

  const Program &program;
  const uint64_t everyLane = ~uint64_t{0} >> (64 - lanes);
  uint64_t existing = 0;
  std::array<uint32_t, scalarRegisterCount> scalars{};
  std::vector<Lanes> vectors;
};

} // namespace tilecheck::emulator
