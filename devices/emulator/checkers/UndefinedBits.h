// Which bits of a wave's registers are undefined, and where each lane's came from.
#pragma once

#include "devices/emulator/isa/Effects.h"
#include "devices/emulator/isa/Origin.h"

#include <memory>

namespace tilecheck::emulator {

class UndefinedBits {
public:
  /// Makes everything undefined.
  void reset(uint64_t allLanes);

  /// Those with any undefined bit.
  const RegisterSet &registers() const { return marked; }
  /// Those of `lanes` in which `use` meets an undefined bit.
  uint64_t lanesIn(RegisterUse use, uint64_t lanes) const;
  uint32_t bitsOf(RegisterId id, uint32_t lane) const;
  /// `reader` becomes the place of a value that has none yet.
  Origin originOf(RegisterId id, uint32_t lane, Place reader) const;

  void define(RegisterUse use, uint64_t lanes);
  /// Between two whole vector registers.
  void copy(RegisterId to, RegisterId from, uint64_t lanes, const Place &reader);
  /// Replaces a lane's undefined bits. Without an origin, it keeps its own.
  void set(RegisterId id, uint32_t lane, uint32_t bits, const Origin *origin);

private:
  struct Detail {
    Lanes bits;
    std::array<Origin, maxLanes> origins;
  };

  struct State {
    /// The lanes with any undefined bit, and those of them that `detail` describes. The others
    /// have never been written.
    uint64_t lanes = 0, detailed = 0;
    std::unique_ptr<Detail> detail;
  };

  RegisterSet marked;
  std::array<State, registerIdCount> states;
};

} // namespace tilecheck::emulator
