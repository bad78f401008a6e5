// What fills and copies between launches do to an OutputMemory, and which of its bytes a sampled
// run can still vouch for.
#include "devices/emulator/memory/OutputMemory.h"

#include <algorithm>

namespace tilecheck::emulator {

void OutputMemory::LazyWrite::applyTo(uint64_t number, Page &page) const {
  const uint64_t start = std::max(offset, number * pageBytes);
  const uint64_t end = std::min(offset + bytes, (number + 1) * pageBytes);
  if (start >= end)
    return;
  source(start - offset, std::span(page.bytes).subspan(start % pageBytes, end - start));
  for (uint64_t place = start; place < end; ++place)
    page.stamps.setStore(place % pageBytes, stamp);
}

void OutputMemory::writeLazily(uint64_t offset, uint64_t bytes, const LazyInput &source) {
  lazyWrites.push_back({offset, bytes, history.log.addTransfer(), source});
  for (auto &[number, page] : pages)
    lazyWrites.back().applyTo(number, page);
}

void OutputMemory::applyLazyWrites() {
  for (const LazyWrite &lazy : lazyWrites)
    for (uint64_t page = lazy.offset / pageBytes; page * pageBytes < lazy.offset + lazy.bytes;
         ++page)
      pageAt(page * pageBytes);
}

void OutputMemory::copy(uint64_t offset, uint64_t bytes, OutputMemory &source,
                        uint64_t sourceOffset) {
  const Stamp stamp = history.log.addTransfer();
  for (uint64_t index = 0; index < bytes; ++index) {
    const Page &from = source.pageAt(sourceOffset + index);
    const size_t fromByte = (sourceOffset + index) % pageBytes;
    Page &to = pageAt(offset + index);
    const size_t toByte = (offset + index) % pageBytes;
    to.dependsOnSkipped |= from.dependsOnSkipped;
    to.bytes[toByte] = from.bytes[fromByte];
    to.stamps.setStore(toByte, from.knows(fromByte) ? stamp : 0);
  }
}

void OutputMemory::Page::markStale(Stamp since) {
  knownSince = since;
  dependsOnSkipped = true;
  // An atomic sum lacks the terms of the skipped workgroups.
  for (size_t byte = 0; byte < pageBytes; ++byte)
    if (stamps.lastStore(byte) != stamps.lastPlainStore(byte))
      stamps.setStore(byte, 0);
}

void OutputMemory::markStale(Stamp since, const PageFilter &isStale) {
  staleMarks.emplace_back(since, isStale);
  for (auto &[number, page] : pages)
    if (isStale(number * pageBytes))
      page.markStale(since);
}

} // namespace tilecheck::emulator
