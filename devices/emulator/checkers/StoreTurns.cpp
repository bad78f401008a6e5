#include "devices/emulator/checkers/StoreTurns.h"

#include "devices/emulator/isa/LaneTransfers.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

namespace tilecheck::emulator {

void StoreTurns::beginPhase() {
  constexpr int maxWaves = 32;
  if (turn > std::numeric_limits<uint8_t>::max() - maxWaves - 1) {
    std::ranges::fill(turns, 0);
    turn = 0;
  }
  firstTurnOfPhase = turn + 1;
  count = 0;
  isMarking = false;
}

bool StoreTurns::isLike(const Store &store, const Access &access) const {
  uint32_t differences = 0;
  for (size_t lane = 0, end = std::bit_width(access.lanes); lane < end; ++lane)
    differences |= store.offsets[lane] ^ static_cast<uint32_t>(access.offsets[lane]);
  return differences == 0 && store.turn == turn - firstTurnOfPhase && store.bytes == access.bytes &&
         store.lanes == access.lanes;
}

bool StoreTurns::add(const Access &access) {
  if (count < apart.size() && isLike(apart[count], access)) {
    ++count;
    return true;
  }
  if (!std::exchange(isMarking, true)) {
    apart.resize(count);
    for (const Store &store : apart)
      mark(store);
  }
  Store store{static_cast<uint8_t>(turn - firstTurnOfPhase), access.bytes, access.lanes};
  std::copy_n(access.offsets.begin(), std::bit_width(access.lanes), store.offsets.begin());
  if (!mark(store))
    return false;
  apart.push_back(store);
  ++count;
  return true;
}

bool StoreTurns::mark(const Store &store) {
  using Turns [[clang::ext_vector_type(maxAccessBytes)]] = uint8_t;
  // Counted from the phase's first turn, with wrap-around, the turns of earlier phases come last.
  Turns earliest = std::numeric_limits<uint8_t>::max();
  const Turns first = firstTurnOfPhase;
  const Turns now = static_cast<uint8_t>(firstTurnOfPhase + store.turn);
  withSize(store.bytes, [&]<size_t bytes> {
    Turns least = earliest;
    forEachLaneUnrolled(store.lanes, [&, start = turns.data()](uint32_t lane) {
      uint8_t *place = start + store.offsets[lane];
      Turns last = 0;
      std::memcpy(&last, place, bytes);
      least = __builtin_elementwise_min(least, last - first);
      std::memcpy(place, &now, bytes);
    });
    earliest = least;
  });
  return __builtin_reduce_min(earliest) >= store.turn;
}

} // namespace tilecheck::emulator
