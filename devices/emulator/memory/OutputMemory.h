// Global memory that a kernel writes. Pages are allocated on first access. A byte is undefined
// until it is written, and storing an undefined value is an error.
#pragma once

#include "core/kernel/Device.h"
#include "core/problem/ElementType.h"
#include "devices/emulator/checkers/ByteStamps.h"
#include "devices/emulator/memory/Allocation.h"

#include <unordered_map>

namespace tilecheck::emulator {

/// What the launches of a run have done to global memory.
struct GlobalHistory {
  AccessLog log;
  bool checked = true;
  /// A finished launch ran only a sample of its workgroups.
  bool skippedWorkgroups = false;
  /// Each page knows whether a skipped workgroup may have written it. Otherwise any page may be so.
  bool marksStalePages = false;
  /// A store was dropped because its value depended on a skipped workgroup.
  bool droppedStores = false;
  /// The number of wave-wide stores so far.
  uint64_t stores = 0;
};

class OutputMemory : public Memory {
public:
  OutputMemory(std::string name, uint64_t size, GlobalHistory &history)
      : Memory(std::move(name), size), history(history) {}
  /// The initial contents come from `backing`. If `firstRun`, the memory from an earlier run of the
  /// same launch, is given, a load that raced with a store in that run is undefined.
  OutputMemory(const Allocation &backing, GlobalHistory &history, const OutputMemory *firstRun)
      : Memory(backing.name, backing.bytes.size()), history(history), backing(&backing),
        firstRun(firstRun) {}

  /// Like the constructor's `firstRun`, for the next launch alone. Null clears it.
  void setFirstRun(const OutputMemory *memory) { firstRun = memory; }

  bool isWritableGlobal() const override { return !isReadOnly; }
  /// While this is set, a store is an error.
  bool isReadOnly = false;

  /// Writes `bytes` bytes at `offset`, as a fill or a copy between launches does. `source` is asked
  /// for a page's part only when that page is first accessed, so a huge fill costs nothing.
  void writeLazily(uint64_t offset, uint64_t bytes, const LazyInput &source);
  /// Copies from another memory, or from this one. Bytes that are undefined there become so here.
  void copy(uint64_t offset, uint64_t bytes, OutputMemory &source, uint64_t sourceOffset);

  /// Takes the offset at which a page begins.
  using PageFilter = std::function<bool(uint64_t offset)>;
  /// Pages are small, since a tile may store one element in each, and a page with its stamps takes
  /// up to nine times its size.
  static constexpr uint64_t pageBytes = 256;
  /// Says that workgroups which a sample skipped may have written these pages. Bytes there that
  /// were stored before `since` are then no longer known.
  void markStale(Stamp since, const PageFilter &isStale);
  /// Returns the written ranges that are not stale.
  std::vector<WrittenPiece> knownPieces() const;

  /// These let threads share a launch of a run that is not sampled. Each has its own memory, which
  /// begins as a copy of `memory`. If no two of those overlap, the original absorbs them.
  void beginAsCopyOf(OutputMemory &memory);
  bool overlaps(const OutputMemory &other) const;
  void absorb(OutputMemory &copy, Stamp stamp);

  /// Prepares for `AccessLog::restart`, between two launches of a run that is not sampled.
  void forgetOrder();

  /// Copies the written bytes to the backing allocation.
  void commit() const;
  std::optional<Place> racingStoreFor(const Place &load) const override;

  /// Returns all bytes, with poison in those that were never written.
  std::vector<std::byte> contents();
  std::optional<uint64_t> firstUnwrittenByte();
  /// Like `firstUnwrittenByte`, but checks only the first and the last byte.
  std::optional<uint64_t> unwrittenFirstOrLastByte() const;
  /// Of the elements that this launch stored, finds the first NaN, or failing that the first +∞.
  /// Returns its offset and its value.
  std::optional<std::pair<uint64_t, double>> firstNanOrOverflow(ElementType type) const;
  /// Returns the written ranges, in no particular order.
  std::vector<WrittenPiece> pieces() const;

private:
  struct Page {
    std::array<std::byte, pageBytes> bytes;
    ByteStamps stamps;
    /// A byte is known if its last store has this stamp or a later one.
    Stamp knownSince = 1;
    /// Whether a byte that is not known may be so only because a workgroup was skipped.
    bool dependsOnSkipped = false;

    void markStale(Stamp since);
    bool knows(size_t byte) const { return stamps.lastStore(byte) >= knownSince; }
  };

  struct LazyWrite {
    uint64_t offset, bytes;
    Stamp stamp;
    LazyInput source;

    void applyTo(uint64_t number, Page &page) const;
  };

  /// Creates every page that a lazy write covers.
  void applyLazyWrites();
  void copyFromOriginal(uint64_t number, Page &page) const;
  std::vector<WrittenPiece> piecesWhere(bool onlyKnown) const;
  void loadInRange(const Access &access, Payload &payload) override;
  void storeInRange(const Access &access, const Payload &payload) override;
  OriginKind whyUndefined(uint64_t offset, uint64_t bytes);
  /// These two ask what `firstRun` did.
  std::optional<Place> storeByOtherWorkgroup(const Place &load) const;
  bool isStoredByOtherWave(const Place &load) const;
  void markRaced(const Access &access, Payload &payload) const;
  Page &pageAt(uint64_t offset);
  /// The access must lie within one page.
  template <size_t bytes>
  void write(const LaneAccess &access, const std::byte *data);

  /// The access must lie within one page. Returns a mask with 0xff for each undefined byte.
  template <size_t bytes>
  std::array<std::byte, bytes> read(const LaneAccess &access, std::byte *data);

  GlobalHistory &history;
  const Allocation *backing = nullptr;
  const OutputMemory *firstRun = nullptr, *original = nullptr;
  std::vector<LazyWrite> lazyWrites;
  std::vector<std::pair<Stamp, PageFilter>> staleMarks;
  std::unordered_map<uint64_t, Page> pages;
  std::pair<uint64_t, Page *> lastPage{~uint64_t{0}, nullptr};
};

} // namespace tilecheck::emulator
