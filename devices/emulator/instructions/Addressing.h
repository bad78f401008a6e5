// Where each lane of a memory instruction goes. Each function reads the instruction's address
// operands, and moves the transfer's payload to or from the memories that they name.
#pragma once

#include "devices/emulator/wave/Wave.h"

namespace tilecheck::emulator {

/// One load or store, while it runs.
struct Transfer {
  Transfer(Wave &wave, const Instruction &instruction);

  /// Moves `lanes` of the payload, at `access.offsets`.
  void move(Memory &memory, uint64_t lanes);
  /// Of `load data, address, …` or `store address, data, …`.
  const Operand &address() const {
    return instruction.operands[instruction.effects.isStore ? 0 : 1];
  }

  Wave &wave;
  const Instruction &instruction;
  bool isStore;
  Access access;
  Payload payload;
  /// The lanes that went to shared memory.
  uint64_t sharedLanes = 0;

  /// Counts it among the operations under way.
  void issue() const;
};

using Route = void (*)(Transfer &);

void routeShared(Transfer &transfer);
/// The two offsets count in units of `scale` accesses, and the payload has both, one after another.
template <int scale>
void routeSharedTwice(Transfer &transfer);
void routeScratch(Transfer &transfer);
/// Global instructions, and flat ones, whose addresses may also mean shared or scratch memory.
void routePointer(Transfer &transfer);
/// `data, offset, descriptor, scalar offset`. Each word past the descriptor's size reads as zero
/// and is not written, which is no fault. One within it must still lie in the buffer.
void routeBuffer(Transfer &transfer);

} // namespace tilecheck::emulator
