// Tracks which bits of a wave's registers are undefined, and their origin in each lane.
#pragma once

#include "devices/emulator/isa/Effects.h"
#include "devices/emulator/isa/Origin.h"

#include <memory>

namespace tilecheck::emulator {

class UndefinedBits {
public:
  /// Makes every register undefined in `lanes`, which are all of the wave's lanes or none.
  void reset(uint64_t lanes);

  /// The registers that have any undefined bit.
  const RegisterSet &registers() const { return marked; }
  /// Returns the subset of `lanes` in which `use` covers an undefined bit.
  uint64_t lanesIn(RegisterUse use, uint64_t lanes) const;
  uint32_t bitsOf(RegisterId id, uint32_t lane) const;
  /// `bitsOf` for every lane.
  void readBits(RegisterId id, Lanes &bits) const;
  /// For a register that was never written, the origin's place is `reader`.
  Origin originOf(RegisterId id, uint32_t lane, Place reader) const {
    const State &state = states[id];
    if ((state.detailed >> lane & 1) && state.detail->origins[lane].cause != OriginKind::Untouched)
      return state.detail->origins[lane];
    reader.lane = isScalar(id) ? noLane : static_cast<int8_t>(lane);
    return {OriginKind::UnwrittenRegister, id, reader};
  }

  void define(RegisterUse use, uint64_t lanes);
  /// Copies the undefined bits and origins of one whole vector register to another.
  void copy(RegisterId to, RegisterId from, uint64_t lanes, const Place &reader);
  /// Replaces a lane's undefined bits. If `origin` is null, the lane keeps its current origin.
  void set(RegisterId id, uint32_t lane, uint32_t bits, const Origin *origin);

private:
  struct Detail {
    Lanes bits;
    std::array<Origin, maxLanes> origins;
  };

  struct State {
    /// `lanes` have at least one undefined bit, and `detailed` is the subset that `detail`
    /// describes. The rest of `lanes` have never been written.
    uint64_t lanes = 0, detailed = 0;
    std::unique_ptr<Detail> detail;
  };

  RegisterSet marked;
  std::array<State, registerIdCount> states;
};

} // namespace tilecheck::emulator
