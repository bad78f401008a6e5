// A wave's private memory, in which each lane has its own bytes. It is held as registers are, since
// nearly all that goes there is a spill: whole words, at one offset in every lane.
#pragma once

#include "devices/emulator/isa/Memory.h"

#include <memory>
#include <vector>

namespace tilecheck::emulator {

class ScratchMemory : public Memory {
public:
  explicit ScratchMemory(uint64_t size);

  /// Makes all of it undefined.
  void reset();

private:
  struct Detail {
    Lanes bits;
    std::array<Origin, maxLanes> origins;
  };

  struct Word {
    Lanes values;
    /// The lanes with any undefined bit, and those of them that `detail` describes. The others have
    /// never been written.
    uint64_t undefined = 0, detailed = 0;
    std::unique_ptr<Detail> detail;

    uint32_t bitsOf(uint32_t lane) const;
    /// Without an origin, it keeps its own.
    void setBits(uint32_t lane, uint32_t bits, const Origin *origin);
  };

  void loadInRange(const Access &access, Payload &payload) override;
  void storeInRange(const Access &access, const Payload &payload) override;
  Origin originOf(const Access &access, uint32_t lane, uint64_t offset) const;

  std::vector<Word> words;
};

} // namespace tilecheck::emulator
