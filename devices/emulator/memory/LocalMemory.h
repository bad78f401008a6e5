// Memory that lives as long as a workgroup. Undefined values may be stored in it, and are tracked
// per bit.
#pragma once

#include "devices/emulator/isa/Memory.h"

#include <vector>

namespace tilecheck::emulator {

class LocalMemory : public Memory {
public:
  LocalMemory(std::string name, uint64_t size);

  void reset();
  /// Looks for undefined bytes. While there are none, accesses need not track them.
  void findUndefined();

protected:
  void loadInRange(const Access &access, Payload &payload) override;
  void storeInRange(const Access &access, const Payload &payload) override;
  /// Whether one byte of a lane's store is defined and equals the defined byte already in memory.
  bool isByteUnchanged(const Access &access, const Payload &payload, uint32_t lane,
                       size_t byte) const;

private:
  Origin originOf(const Access &access, uint32_t lane) const;

  std::vector<std::byte> values, undefined;
  /// No byte before this one is undefined.
  size_t definedUpTo = 0;
  /// Empty until an undefined value is stored.
  std::vector<Origin> origins;
};

} // namespace tilecheck::emulator
