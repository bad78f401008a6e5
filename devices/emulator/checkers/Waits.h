// The wait checker. Here every memory operation completes at once, so this keeps the books that the
// hardware does: a load's bits are pending, lane by lane, until a wait proves that it is done.
#pragma once

#include "devices/emulator/isa/Instruction.h"
#include "devices/emulator/isa/Stop.h"
#include "devices/hardware/Generation.h"

namespace tilecheck::emulator {

class Waits {
public:
  explicit Waits(const Generation &generation);

  void reset();
  /// Adds an operation, which fills the instruction's results in `lanes`.
  void issue(Stream stream, const Instruction &instruction, uint64_t lanes);
  void wait(const WaitLimits &limits);

  /// A stream's operations are numbered from 0. These are the next, and the first under way.
  uint64_t issued(Stream stream) const { return queueOf(stream).issued; }
  uint64_t finished(Stream stream) const { return queueOf(stream).finished; }

  /// Those with any pending bit.
  const RegisterSet &registers() const { return marked; }
  /// Throws Stop if the instruction at `place` reads or overwrites a pending bit in `lanes`.
  void check(const Place &place, uint64_t lanes) const;
  void check(const Place &place, uint64_t lanes, RegisterUse use, bool writes) const;

private:
  struct Operation {
    const Instruction *instruction;
    uint64_t lanes;
  };

  struct Queue {
    /// The hardware stalls rather than let its counter pass this.
    uint64_t capacity = 0;
    uint64_t issued = 0, finished = 0;
    std::array<Operation, 64> ring{};
  };

  const Queue &queueOf(Stream stream) const { return queues[static_cast<size_t>(stream)]; }
  void finishAllBut(Queue &queue, uint64_t left);

  std::array<Queue, streamCount> queues;
  RegisterSet marked;
  /// Operations under way that fill each register.
  std::array<uint8_t, registerIdCount> counts{};
};

} // namespace tilecheck::emulator
