// A quick test that no two waves store to the same byte within a phase. It keeps one byte for each
// byte of memory, where ByteStamps needs eight, but cannot say which accesses met.
#pragma once

#include "devices/emulator/isa/Memory.h"

#include <vector>

namespace tilecheck::emulator {

class StoreTurns {
public:
  explicit StoreTurns(uint64_t size) : turns(size) {}

  void beginPhase();
  void beginTurn() { ++turn; }
  /// Records a store. Returns false if an earlier turn of this phase stored any of its bytes.
  bool add(const Access &access);

private:
  struct Store {
    /// Counted from the phase's first turn.
    uint8_t turn;
    uint32_t bytes;
    uint64_t lanes;
    std::array<uint32_t, maxLanes> offsets;
  };

  bool isLike(const Store &store, const Access &access) const;
  /// Writes the store's turn to its bytes, and returns what `add` does.
  bool mark(const Store &store);

  /// The first stores of this phase or an earlier one, none of which met. A loop repeats its
  /// addresses, and a phase that makes the same stores needs no marks.
  std::vector<Store> apart;
  /// How many stores this phase has made, and whether they have been marked in `turns`.
  size_t count = 0;
  bool isMarking = false;
  /// The turn that last stored each byte, or 0.
  std::vector<uint8_t> turns;
  uint8_t firstTurnOfPhase = 1, turn = 0;
};

} // namespace tilecheck::emulator
