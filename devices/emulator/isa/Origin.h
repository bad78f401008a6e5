// Where an undefined value came from.
#pragma once

#include "devices/emulator/isa/Registers.h"
#include "devices/emulator/isa/Stop.h"

namespace tilecheck::emulator {

/// What undefined registers and memory hold: a NaN as f32, as f16 and as bf16.
inline constexpr uint32_t poisonWord = 0x7ff57ff5;

enum class OriginKind : uint8_t {
  /// Nothing has read it yet, so it has no place.
  Untouched,
  UnwrittenRegister,
  UnwrittenMemory,
  PastTheEnd,
  /// Another workgroup writes it in the same launch.
  Raced,
  /// A workgroup that is not in the sample may have written it. That is nobody's fault.
  NotSampled,
};

struct Origin {
  OriginKind cause;
  RegisterId unwrittenRegister;
  /// The instruction that first read it.
  Place place;
};

} // namespace tilecheck::emulator
