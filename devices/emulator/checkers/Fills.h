// Loads that go straight to shared memory. Their bytes belong to nobody until their own wave has
// waited for them, and to other waves only after a barrier that it signalled since.
#pragma once

#include "devices/emulator/isa/Memory.h"

#include <vector>

namespace tilecheck::emulator {

/// Operations are numbered in their wave's stream of vector loads.
class Fills {
public:
  Fills(const Memory &memory, uint32_t waves) : memory(memory), waves(waves) {}

  void reset();
  void add(const Access &access, uint64_t operation);
  /// Throws Stop if `access` meets one under way. Its own wave's below `finished` are done.
  void check(const Access &access, uint64_t finished) const;
  void signal(uint32_t wave, uint64_t finished) { waves[wave].signalled = finished; }
  void openBarrier();

private:
  struct Fill {
    const Instruction *instruction = nullptr;
    uint64_t operation = 0;
    uint8_t wave = 0;
    int8_t lane = 0;
  };
  /// What a wave had finished at its last signal, and at the last barrier that has opened.
  struct Progress {
    uint64_t signalled = 0, published = 0;
  };

  const Memory &memory;
  std::vector<Progress> waves;
  /// The last of each word. Empty until there is any.
  std::vector<Fill> words;
};

} // namespace tilecheck::emulator
