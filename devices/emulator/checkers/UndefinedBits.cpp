#include "devices/emulator/checkers/UndefinedBits.h"

namespace tilecheck::emulator {

void UndefinedBits::reset(uint64_t lanes) {
  for (RegisterId id = 0; id < registerIdCount; ++id) {
    states[id].lanes = isScalar(id) ? lanes & 1 : lanes;
    states[id].detailed = 0;
  }
  marked = RegisterSet::all();
}

uint64_t UndefinedBits::lanesIn(RegisterUse use, uint64_t lanes) const {
  const State &state = states[use.id];
  lanes = state.lanes & (isScalar(use.id) ? 1 : lanes);
  if (use.bits != ~uint32_t{0})
    forEachLaneIn(lanes & state.detailed, [&](uint32_t lane) {
      lanes &= ~(static_cast<uint64_t>((state.detail->bits[lane] & use.bits) == 0) << lane);
    });
  return lanes;
}

uint32_t UndefinedBits::bitsOf(RegisterId id, uint32_t lane) const {
  const State &state = states[id];
  if (state.detailed >> lane & 1)
    return state.detail->bits[lane];
  return state.lanes >> lane & 1 ? ~uint32_t{0} : 0;
}

void UndefinedBits::readBits(RegisterId id, Lanes &bits) const {
  const State &state = states[id];
  forEachBit(maxLanes, state.lanes, [&](size_t lane, bool isSet) { bits[lane] = isSet ? ~0U : 0; });
  forEachLaneIn(state.detailed, [&](uint32_t lane) { bits[lane] = state.detail->bits[lane]; });
}

void UndefinedBits::define(RegisterUse use, uint64_t lanes) {
  State &state = states[use.id];
  lanes = state.lanes & (isScalar(use.id) ? 1 : lanes);
  if (use.bits != ~uint32_t{0}) {
    forEachLaneIn(lanes, [&](uint32_t lane) {
      set(use.id, lane, bitsOf(use.id, lane) & ~use.bits, nullptr);
    });
    return;
  }
  state.lanes &= ~lanes;
  state.detailed &= ~lanes;
  if (state.lanes == 0)
    marked.set(use.id, false);
}

void UndefinedBits::copy(RegisterId to, RegisterId from, uint64_t lanes, const Place &reader) {
  const uint64_t undefined = states[from].lanes & lanes;
  define({to}, lanes & ~undefined);
  forEachLaneIn(undefined, [&](uint32_t lane) {
    const Origin origin = originOf(from, lane, reader);
    set(to, lane, bitsOf(from, lane), &origin);
  });
}

void UndefinedBits::set(RegisterId id, uint32_t lane, uint32_t bits, const Origin *origin) {
  const uint64_t mask = uint64_t{1} << lane;
  if (bits == 0) {
    define({id}, mask);
    return;
  }
  State &state = states[id];
  if (!state.detail)
    state.detail = std::make_unique_for_overwrite<Detail>();
  state.detail->bits[lane] = bits;
  if (origin)
    state.detail->origins[lane] = *origin;
  else if ((state.detailed & mask) == 0)
    state.detail->origins[lane].cause = OriginKind::Untouched;
  state.lanes |= mask;
  state.detailed |= mask;
  marked.add(id);
}

} // namespace tilecheck::emulator
