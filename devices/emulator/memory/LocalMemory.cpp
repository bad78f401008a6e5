#include "devices/emulator/memory/LocalMemory.h"

#include "devices/emulator/isa/LaneTransfers.h"

#include <algorithm>

namespace tilecheck::emulator {

LocalMemory::LocalMemory(std::string name, uint64_t size)
    : Memory(std::move(name), size), values(size), undefined(size) {
  reset();
}

void LocalMemory::reset() {
  poison(values);
  std::ranges::fill(undefined, std::byte{0xff});
  origins.clear();
  definedUpTo = 0;
}

void LocalMemory::findUndefined() {
  static constexpr std::array<std::byte, 64> defined{};
  while (definedUpTo + defined.size() <= size &&
         std::memcmp(&undefined[definedUpTo], defined.data(), defined.size()) == 0)
    definedUpTo += defined.size();
  while (definedUpTo < size && undefined[definedUpTo] == std::byte{0})
    ++definedUpTo;
}

Origin LocalMemory::originOf(const Access &access, uint32_t lane) const {
  size_t byte = access.offsets[lane];
  while (undefined[byte] == std::byte{0})
    ++byte;
  if (!origins.empty() && origins[byte].cause != OriginKind::Untouched)
    return origins[byte];
  Origin origin{OriginKind::UnwrittenMemory, 0, placeOf(access, lane)};
  origin.place.offset = byte;
  return origin;
}

void LocalMemory::loadInRange(const Access &access, Payload &payload) {
  gatherLanes(access.bytes, access.lanes, values.data(), access.offsets.data(),
              &payload.words[access.firstWord]);
  if (definedUpTo == size)
    return;
  withSize(access.bytes, [&]<size_t bytes> {
    uint64_t marks = 0;
    forEachLaneUnrolled(access.lanes, [&](uint32_t lane) {
      std::array<uint64_t, 2> own{};
      std::memcpy(own.data(), &undefined[access.offsets[lane]], bytes);
      marks |= own[0] | own[1];
    });
    forEachLaneIn(marks == 0 ? 0 : access.lanes, [&](uint32_t lane) {
      static constexpr std::array<std::byte, bytes> defined{};
      const std::byte *own = &undefined[access.offsets[lane]];
      if (std::memcmp(own, defined.data(), bytes) == 0)
        return;
      payload.addUndefinedLane(lane, originOf(access, lane));
      putLane<bytes>(&payload.undefined[access.firstWord], lane, own);
    });
  });
}

void LocalMemory::storeInRange(const Access &access, const Payload &payload) {
  scatterLanes(access.bytes, access.lanes, values.data(), access.offsets.data(),
               &payload.words[access.firstWord]);
  if (definedUpTo == size && payload.undefinedLanes == 0)
    return;
  withSize(access.bytes, [&]<size_t bytes> {
    // The pointer is copied because a byte store may alias any member, which would be reloaded.
    if (payload.undefinedLanes == 0) [[likely]] {
      forEachLaneUnrolled(access.lanes, [&access, bits = undefined.data()](uint32_t lane) {
        std::memset(bits + access.offsets[lane], 0, bytes);
      });
      return;
    }
    forEachLaneIn(access.lanes, [&](uint32_t lane) {
      const uint64_t start = access.offsets[lane];
      if ((payload.undefinedLanes >> lane & 1) == 0) {
        std::memset(&undefined[start], 0, bytes);
        return;
      }
      std::ranges::copy(getLane<bytes>(&payload.undefined[access.firstWord], lane),
                        &undefined[start]);
      definedUpTo = std::min(definedUpTo, start);
      origins.resize(values.size());
      std::fill_n(&origins[start], bytes, payload.origins[lane]);
    });
  });
}

bool LocalMemory::isByteUnchanged(const Access &access, const Payload &payload, uint32_t lane,
                                  size_t byte) const {
  auto byteOf = [&](const Payload::Words &words) {
    return static_cast<std::byte>(words[access.firstWord + byte / 4][lane] >> byte % 4 * 8);
  };
  const size_t place = access.offsets[lane] + byte;
  // Threads that add the same terms in another order get NaNs of either sign, so the two NaNs with
  // no payload count as one value. The word is an f32, or the top of an f64.
  auto isSameNan = [](uint32_t one, uint32_t other) {
    const uint32_t magnitude = one & 0x7fffffff;
    return magnitude == (other & 0x7fffffff) &&
           (magnitude == 0x7fc00000 || magnitude == 0x7ff80000);
  };
  uint32_t held = 0;
  if (byte % 4 == 3)
    std::memcpy(&held, &values[place - 3], sizeof held);
  const bool isSame = values[place] == byteOf(payload.words) ||
                      isSameNan(held, payload.words[access.firstWord + byte / 4][lane]);
  return isSame && undefined[place] == std::byte{0} &&
         ((payload.undefinedLanes >> lane & 1) == 0 || byteOf(payload.undefined) == std::byte{0});
}

} // namespace tilecheck::emulator
