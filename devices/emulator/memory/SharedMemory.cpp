#include "devices/emulator/memory/SharedMemory.h"

#include "devices/emulator/isa/Instruction.h"

namespace tilecheck::emulator {

constexpr size_t maxQueuedAccesses = 4096;

SharedMemory::SharedMemory(uint64_t size, uint32_t waves, bool checked)
    : LocalMemory("shared memory", size), checksRaces(checked && waves > 1),
      storeTurns(checksRaces ? size : 0), stamps(log, checker::sharedRace, checksRaces ? size : 0),
      handovers(*this, waves), fills(*this, waves) {}

void SharedMemory::beginWorkgroup() {
  reset();
  handovers.reset();
  fills.reset();
}

void SharedMemory::beginPhase() {
  if (log.hasUsedHalfOfStamps()) {
    log.restart();
    stamps.clear();
  }
  findUndefined();
  isQueueing = true;
  queue.clear();
  storeTurns.beginPhase();
  log.forget();
  log.beginPhase();
  handovers.openBarrier();
  fills.openBarrier();
}

void SharedMemory::fill(Access &access, const Payload &payload, uint64_t load, bool checked) {
  // A wave's loads complete in order, so this fill may overwrite any earlier fill by the same wave.
  finishedLoads = load;
  isFilling = true;
  store(access, payload, checked);
  isFilling = false;
  if (checked)
    fills.add(access, load);
}

/// The hardware reads zeros and drops stores at any address out of range, and hand-written kernels
/// use that as a mask. They use addresses such as 0xf00000, which no overrun or negative index
/// gives.
uint64_t SharedMemory::lanesSwitchedOff(const Access &access, uint64_t outside) {
  constexpr uint64_t nearest = 1 << 20;
  constexpr uint64_t farthest = (uint64_t{1} << 32) - nearest;
  uint64_t far = 0;
  forEachLaneIn(outside, [&](uint32_t lane) {
    if (access.offsets[lane] >= nearest && access.offsets[lane] < farthest)
      far |= uint64_t{1} << lane;
  });
  sawFarAddress |= far != 0;
  return far;
}

void SharedMemory::stampLoad(const Access &access, Stamp stamp) {
  withSize(access.bytes, [&]<size_t bytes> {
    forEachLaneIn(access.lanes, [&](uint32_t lane) {
      stamps.load<bytes>({*this, access.offsets[lane], stamp + lane}, access.offsets[lane]);
    });
  });
}

bool SharedMemory::enqueue(const Access &access, bool isStore) {
  if (isQueueing && (queue.empty() || hasQueuedStores == isStore) &&
      !access.issuer.instruction->effects.isAtomic && queue.size() < maxQueuedAccesses &&
      (!isStore || storeTurns.add(access))) {
    hasQueuedStores = isStore;
    queue.emplace_back(access, log.add(access));
    return true;
  }
  for (const auto &[queued, stamp] : queue)
    if (hasQueuedStores)
      forEachLaneIn(queued.lanes, [&](uint32_t lane) {
        for (uint32_t byte = 0; byte < queued.bytes; ++byte)
          stamps.setStore(queued.offsets[lane] + byte, stamp + lane);
      });
    else
      stampLoad(queued, stamp);
  queue.clear();
  isQueueing = false;
  return false;
}

void SharedMemory::loadInRange(const Access &access, Payload &payload) {
  if (checksRaces) {
    handovers.add(access, /*isStore=*/false, operation);
    if (!enqueue(access, /*isStore=*/false))
      stampLoad(access, log.add(access));
  }
  fills.check(access, finishedLoads);
  LocalMemory::loadInRange(access, payload);
}

void SharedMemory::storeInRange(const Access &access, const Payload &payload) {
  if (checksRaces && !isFilling)
    handovers.add(access, /*isStore=*/true, operation);
  if (checksRaces && !enqueue(access, /*isStore=*/true)) {
    const Stamp stamp = log.add(access);
    withSize(access.bytes, [&]<size_t bytes> {
      forEachLaneIn(access.lanes, [&](uint32_t lane) {
        stamps.store<bytes>(
            {*this, access.offsets[lane], stamp + lane}, access.offsets[lane],
            [&](size_t byte) { return isByteUnchanged(access, payload, lane, byte); });
      });
    });
  }
  fills.check(access, finishedLoads);
  LocalMemory::storeInRange(access, payload);
}

} // namespace tilecheck::emulator
