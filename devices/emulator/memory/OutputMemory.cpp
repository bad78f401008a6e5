#include "devices/emulator/memory/OutputMemory.h"

#include "devices/emulator/checkers/UndefinedUses.h"
#include "devices/emulator/isa/Instruction.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace tilecheck::emulator {

OutputMemory::Page &OutputMemory::pageAt(uint64_t offset) {
  const uint64_t number = offset / pageBytes;
  if (number == lastPage.first)
    return *lastPage.second;
  auto page = pages.find(number);
  if (page == pages.end()) {
    const char *name = history.checked ? checker::globalRace : nullptr;
    page = pages.emplace(number, Page{{}, ByteStamps(history.log, name, pageBytes)}).first;
    poison(page->second.bytes);
    if (backing)
      std::copy_n(&backing->bytes[number * pageBytes],
                  std::min(pageBytes, size - number * pageBytes), page->second.bytes.begin());
    if (original)
      copyFromOriginal(number, page->second);
    for (const LazyWrite &lazy : lazyWrites)
      lazy.applyTo(number, page->second);
    for (const auto &[since, isStale] : staleMarks)
      if (isStale(number * pageBytes))
        page->second.markStale(since);
  }
  lastPage = {number, &page->second};
  return page->second;
}

template <size_t bytes>
std::array<std::byte, bytes> OutputMemory::read(const LaneAccess &access, std::byte *data) {
  Page &page = pageAt(access.offset);
  const size_t first = access.offset % pageBytes;
  page.stamps.load<bytes>(access, first);
  std::memcpy(data, &page.bytes[first], bytes);
  std::array<std::byte, bytes> undefined{};
  if (backing && backing->undefined.empty())
    return undefined;
  for (size_t byte = 0; byte < bytes; ++byte)
    if (!page.knows(first + byte))
      undefined[byte] = backing ? backing->undefined[access.offset + byte] : std::byte{0xff};
  return undefined;
}

OriginKind OutputMemory::whyUndefined(uint64_t offset, uint64_t bytes) {
  const bool wasSkipped = history.marksStalePages ? pageAt(offset).dependsOnSkipped ||
                                                        pageAt(offset + bytes - 1).dependsOnSkipped
                                                  : history.skippedWorkgroups;
  return wasSkipped ? OriginKind::NotSampled : OriginKind::UnwrittenMemory;
}

void OutputMemory::loadInRange(const Access &access, Payload &payload) {
  const Stamp stamp = history.log.add(access);
  withSize(access.bytes, [&]<size_t bytes> {
    forEachLaneIn(access.lanes, [&](uint32_t lane) {
      const uint64_t offset = access.offsets[lane];
      std::array<std::byte, bytes> data;
      std::array<std::byte, bytes> undefined;
      if (offset % pageBytes + bytes <= pageBytes)
        undefined = read<bytes>({*this, offset, stamp + lane}, data.data());
      else
        for (size_t byte = 0; byte < bytes; ++byte)
          undefined[byte] = read<1>({*this, offset + byte, stamp + lane}, &data[byte])[0];
      putLane<bytes>(&payload.words[access.firstWord], lane, data.data());
      if (undefined == std::array<std::byte, bytes>{})
        return;
      payload.addUndefinedLane(lane, {whyUndefined(offset, bytes), 0, placeOf(access, lane)});
      putLane<bytes>(&payload.undefined[access.firstWord], lane, undefined.data());
    });
  });
  if (firstRun)
    markRaced(access, payload);
}

std::optional<Place> OutputMemory::racingStoreFor(const Place &load) const {
  const uint64_t offset = load.offset;
  const AccessLog &log = firstRun->history.log;
  // A report asks after the load's phase may have ended, so any phase of its workgroup will do.
  for (auto each = log.storesRacingInPhase.lower_bound({firstRun, offset, 0});
       each != log.storesRacingInPhase.end() &&
       each->first < decltype(each->first)(firstRun, offset + 1, 0);
       ++each)
    if (const Place store = log.placeOf(each->second, *this, offset);
        store.workgroup == load.workgroup && store.wave != load.wave)
      return store;
  return storeByOtherWorkgroup(load);
}

std::optional<Place> OutputMemory::storeByOtherWorkgroup(const Place &load) const {
  const uint64_t offset = load.offset;
  const auto page = firstRun->pages.find(offset / pageBytes);
  const Stamp stamp =
      page == firstRun->pages.end() ? 0 : page->second.stamps.lastPlainStore(offset % pageBytes);
  const AccessLog &log = firstRun->history.log;
  if (!log.isInThisLaunch(stamp))
    return std::nullopt;
  const Place store = log.placeOf(stamp, *this, offset);
  return store.workgroup == load.workgroup ? std::nullopt : std::optional(store);
}

bool OutputMemory::isStoredByOtherWave(const Place &load) const {
  const AccessLog &log = firstRun->history.log;
  const auto store = log.storesRacingInPhase.find({firstRun, load.offset, history.log.phase});
  return store != log.storesRacingInPhase.end() &&
         log.placeOf(store->second, *this, load.offset).wave != load.wave;
}

void OutputMemory::markRaced(const Access &access, Payload &payload) const {
  forEachLaneIn(access.issuer.instruction->effects.isAtomic ? 0 : access.lanes, [&](uint32_t lane) {
    for (uint32_t byte = 0; byte < access.bytes; ++byte) {
      Place load = placeOf(access, lane);
      load.offset += byte;
      if (!storeByOtherWorkgroup(load) && !isStoredByOtherWave(load))
        continue;
      payload.addUndefinedLane(lane, {OriginKind::Raced, 0, load});
      payload.undefined[access.firstWord + byte / 4][lane] |= uint32_t{0xff} << byte % 4 * 8;
    }
  });
}

template <size_t bytes>
void OutputMemory::write(const LaneAccess &access, const std::byte *data) {
  Page &page = pageAt(access.offset);
  std::byte *target = &page.bytes[access.offset % pageBytes];
  page.stamps.store<bytes>(access, access.offset % pageBytes,
                           [&](size_t byte) { return target[byte] == data[byte]; });
  std::memcpy(target, data, bytes);
}

void OutputMemory::storeInRange(const Access &access, const Payload &payload) {
  if (isReadOnly)
    Memory::storeInRange(access, payload);
  ++history.stores;
  const Stamp stamp = history.log.add(access);
  if (history.log.isAtomic() && access.lanes != 0)
    history.log.noteAtomicAt(*this, access.offsets[std::countr_zero(access.lanes)]);
  withSize(access.bytes, [&]<size_t bytes> {
    forEachLaneIn(access.lanes, [&](uint32_t lane) {
      if (history.checked && (payload.undefinedLanes >> lane & 1) &&
          getLane<bytes>(&payload.undefined[access.firstWord], lane) !=
              std::array<std::byte, bytes>{}) {
        // A value that depends on an unsampled workgroup is not stored, and so is not judged.
        if (payload.origins[lane].cause == OriginKind::NotSampled) {
          history.droppedStores = true;
          for (uint64_t byte = access.offsets[lane]; byte < access.offsets[lane] + bytes; ++byte) {
            pageAt(byte).stamps.setStore(byte % pageBytes, 0);
            pageAt(byte).dependsOnSkipped = true;
          }
          return;
        }
        reportUndefined("is stored to " + name, placeOf(access, lane), payload.origins[lane]);
      }
      const uint64_t offset = access.offsets[lane];
      const auto data = getLane<bytes>(&payload.words[access.firstWord], lane);
      if (offset % pageBytes + bytes <= pageBytes)
        write<bytes>({*this, offset, stamp + lane}, data.data());
      else
        for (size_t byte = 0; byte < bytes; ++byte)
          write<1>({*this, offset + byte, stamp + lane}, &data[byte]);
    });
  });
}

void OutputMemory::forgetOrder() {
  for (auto &[number, page] : pages)
    page.stamps.forgetOrder();
  for (LazyWrite &lazy : lazyWrites)
    lazy.stamp = std::min(lazy.stamp, stampBeforeLog);
}

void OutputMemory::commit() const {
  for (const auto &[number, page] : pages)
    for (uint64_t byte = 0; byte < pageBytes; ++byte) {
      if (page.stamps.lastStore(byte) == 0)
        continue;
      backing->bytes[number * pageBytes + byte] = page.bytes[byte];
      if (!backing->undefined.empty())
        backing->undefined[number * pageBytes + byte] = std::byte{0};
    }
}

std::vector<std::byte> OutputMemory::contents() {
  applyLazyWrites();
  std::vector<std::byte> bytes(size);
  poison(bytes);
  for (const auto &[number, page] : pages)
    std::copy_n(page.bytes.begin(), std::min(pageBytes, size - number * pageBytes),
                &bytes[number * pageBytes]);
  return bytes;
}

std::optional<uint64_t> OutputMemory::firstUnwrittenByte() {
  applyLazyWrites();
  for (uint64_t start = 0; start < size; start += pageBytes) {
    const auto page = pages.find(start / pageBytes);
    if (page == pages.end())
      return start;
    if (page->second.stamps.isAllStored())
      continue;
    for (uint64_t byte = 0, end = std::min(pageBytes, size - start); byte < end; ++byte)
      if (page->second.stamps.lastStore(byte) == 0)
        return start + byte;
  }
  return std::nullopt;
}

std::optional<uint64_t> OutputMemory::unwrittenFirstOrLastByte() const {
  for (const uint64_t offset : {uint64_t{0}, size - 1})
    if (const auto page = pages.find(offset / pageBytes);
        page == pages.end() || page->second.stamps.lastStore(offset % pageBytes) == 0)
      return offset;
  return std::nullopt;
}

std::vector<WrittenPiece> OutputMemory::pieces() const { return piecesWhere(/*onlyKnown=*/false); }

std::vector<WrittenPiece> OutputMemory::knownPieces() const {
  return piecesWhere(/*onlyKnown=*/true);
}

std::optional<std::pair<uint64_t, double>>
OutputMemory::firstNanOrOverflow(ElementType type) const {
  const uint64_t size = formatOf(type).bytesOf(1);
  std::optional<std::pair<uint64_t, double>> first;
  auto rankOf = [](const std::pair<uint64_t, double> &each) {
    return std::pair(!std::isnan(each.second), each.first);
  };
  for (const auto &[number, page] : pages)
    for (uint64_t byte = 0; byte < pageBytes; byte += size) {
      if (!history.log.isInThisLaunch(page.stamps.lastStore(byte)))
        continue;
      uint64_t bits = 0;
      std::memcpy(&bits, &page.bytes[byte], size);
      const std::pair found(number * pageBytes + byte, decode(type, bits));
      if (!(found.second < INFINITY) && (!first || rankOf(found) < rankOf(*first)))
        first = found;
    }
  return first;
}

std::vector<WrittenPiece> OutputMemory::piecesWhere(bool onlyKnown) const {
  std::vector<WrittenPiece> all;
  for (const auto &[number, page] : pages)
    for (uint64_t byte = 0; byte < pageBytes; ++byte) {
      const Stamp stamp = page.stamps.lastStore(byte);
      if (stamp == 0 || (onlyKnown && !page.knows(byte)))
        continue;
      const uint64_t offset = number * pageBytes + byte;
      const bool isFinal =
          onlyKnown || history.log.isInThisLaunch(stamp) || !history.skippedWorkgroups;
      if (byte == 0 || all.empty() || all.back().offset + all.back().bytes.size() != offset ||
          all.back().isFinal != isFinal)
        all.push_back({offset, {}, isFinal});
      all.back().bytes.push_back(page.bytes[byte]);
    }
  return all;
}

} // namespace tilecheck::emulator
