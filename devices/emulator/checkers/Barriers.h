// The checker of divergent barriers. The hardware only counts waves that arrive or end, so waves
// may meet at different barrier instructions, as ping-pong schedules do, and lanes or waves may end
// early. What is wrong is a lane that skips a barrier and then goes on working, and waves that meet
// at different barriers and never get back in step.
#pragma once

#include "devices/emulator/isa/Stop.h"

#include <vector>

namespace tilecheck::emulator {

class Barriers {
public:
  void reset(size_t waveCount);

  /// `absent` are the wave's lanes that exist but are not active.
  void signal(const Place &place, uint64_t active, uint64_t absent);
  void wait(const Place &place);
  void open() { firstArrival.reset(); }
  /// When `active` access memory that others can see.
  void checkLanes(const Place &place, uint64_t active) const {
    if (active & waves[place.wave].skipped) [[unlikely]]
      reportSkip(place, active);
  }
  void checkAtEnd() const;

private:
  struct Progress {
    uint64_t signals = 0, waits = 0;
    /// The lanes that have missed a barrier, and the last that any missed.
    uint64_t skipped = 0;
    const Instruction *skippedAt = nullptr;
  };

  [[noreturn]] void reportSkip(Place place, uint64_t active) const;

  std::vector<Progress> waves;
  std::optional<Place> firstArrival;
  /// The first two waves that met at different instructions.
  std::optional<std::pair<Place, Place>> mismatch;
};

} // namespace tilecheck::emulator
