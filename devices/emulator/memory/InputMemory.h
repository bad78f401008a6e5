// Global memory that a kernel may only read.
#pragma once

#include "core/kernel/Device.h"
#include "devices/emulator/isa/Memory.h"

namespace tilecheck::emulator {

class InputMemory : public Memory {
public:
  /// It borrows `contents`, and `undefined`, which is as in Allocation.
  InputMemory(std::string name, std::span<const std::byte> contents,
              std::span<const std::byte> undefined = {})
      : Memory(std::move(name), contents.size()), contents(contents), undefined(undefined) {}

private:
  void loadInRange(const Access &access, Payload &payload) override;

  std::span<const std::byte> contents, undefined;
};

/// Made as it is read, and held in a cache of fixed size, so that its own size costs nothing.
class LazyMemory : public Memory {
public:
  /// It borrows `source`.
  LazyMemory(std::string name, uint64_t size, const LazyInput &source);

private:
  /// Short, since a tile may take only a few bytes of each row.
  static constexpr uint64_t lineBytes = lazyInputAlignment;

  struct alignas(lineBytes) Line {
    std::array<std::byte, lineBytes> bytes{};
  };

  void loadInRange(const Access &access, Payload &payload) override;
  const std::byte *at(uint64_t offset);

  const LazyInput &source;
  /// Of the line in each slot.
  std::vector<uint64_t> numbers;
  std::vector<Line> lines;
};

} // namespace tilecheck::emulator
