// Accesses to shared memory that a barrier does not order: those that their wave had not waited for
// when it signalled the barrier, and on gfx12 those between its signal and its wait. They count as
// under way until the next barrier.
#pragma once

#include "devices/emulator/isa/Memory.h"

#include <vector>

namespace tilecheck::emulator {

class Handovers {
public:
  Handovers(const Memory &memory, uint32_t waves) : memory(memory), waves(waves) {}

  /// `operation` numbers it in its wave's stream. Throws Stop if it conflicts with another wave's
  /// access that was carried over the last barrier.
  void add(const Access &access, bool isStore, uint64_t operation);
  /// The wave's operations below `finished` are done.
  void signal(uint32_t wave, uint64_t finished);
  void openBarrier();
  void reset();

private:
  struct Footprint {
    Place issuer;
    uint64_t operation, lanes;
    uint32_t bytes;
    bool isStore, followsSignal;
    std::array<uint32_t, maxLanes> offsets;
  };

  struct History {
    /// A ring. No counter lets more than 64 operations be under way, of two addresses each.
    std::vector<Footprint> recent = std::vector<Footprint>(128);
    uint64_t count = 0;
    bool hasSignalled = false;
  };

  /// Bit w is wave w's.
  struct Holders {
    uint32_t readers, writers;
  };

  template <typename Body>
  static void forEachByte(const Footprint &footprint, Body body);
  void check(const Footprint &footprint) const;
  [[noreturn]] void report(const Footprint &footprint, uint32_t lane, uint32_t offset) const;

  const Memory &memory;
  std::vector<History> waves;
  /// Over the last barrier, and over the next.
  std::vector<Footprint> carried, toCarry;
  /// Of `carried`, by byte. Empty until there is any.
  std::vector<Holders> holders;
};

} // namespace tilecheck::emulator
