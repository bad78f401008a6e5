// An instruction, decoded once at load time. Encodings select part of a register in different ways
// (SDWA, op_sel, .h). All are decoded to the same Operand fields, so handlers need not know them.
#pragma once

#include "devices/emulator/isa/Counters.h"
#include "devices/emulator/isa/Effects.h"
#include "devices/emulator/isa/FloatMode.h"
#include "devices/emulator/isa/RegisterOperation.h"
#include "devices/emulator/isa/Timing.h"

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tilecheck::emulator {

/// The upper 32 bits of flat addresses that point into shared and scratch memory.
inline constexpr uint32_t sharedAperture = 0x10000;
inline constexpr uint32_t scratchAperture = 0x20000;

/// How an instruction reads or writes an operand.
enum class Format : uint8_t { Bits16, Half, Bits32, Bits64, Signed64, Double, Flag };

constexpr bool isNarrow(Format format) {
  return format == Format::Bits16 || format == Format::Half;
}

/// For `Effects::numberBits`.
constexpr uint8_t numberBitsOf(Format format) { return isNarrow(format) ? 16 : 32; }

/// A shuffle: the source lane of each lane.
struct LaneMap {
  static constexpr uint8_t nowhere = 0xff;
  std::array<uint8_t, maxLanes> sources{};
  /// The lanes that may be written.
  uint64_t enabled = ~uint64_t{0};
  /// `readsInactive` lets an inactive lane be a source. With `fillsWithZero`, a lane that has no
  /// source gets zero; otherwise it keeps its value.
  bool readsInactive = false, fillsWithZero = true;

  /// The lanes that have a source.
  uint64_t lanesWithSource(uint64_t active) const {
    uint64_t lanes = 0;
    for (uint32_t lane = 0; lane < maxLanes; ++lane)
      lanes |= static_cast<uint64_t>(sources[lane] != nowhere &&
                                     (readsInactive || (active >> sources[lane] & 1)))
               << lane;
    return lanes;
  }
};

struct Operand {
  /// `null` and `off` are the constant 0, to which a write does nothing.
  enum class Kind : uint8_t { Constant, Scalar, Vector };

  Kind kind = Kind::Constant;
  /// Whether a read must apply any of the fields from `shift` on.
  bool isModified = false;
  uint16_t index = 0;
  uint16_t count = 1;
  uint64_t bits = 0;
  /// A constant that was printed as a float. Its bits depend on the format.
  std::optional<double> real;

  /// The bit field that is read or written.
  uint8_t shift = 0;
  uint8_t width = 32;
  bool signExtend = false;
  /// For a result, whether the rest of the register is preserved rather than cleared.
  bool keepsRest = false;
  /// The field is an f16 that the instruction takes as an f32.
  bool widenHalf = false;
  bool absolute = false;
  bool negate = false;
  uint8_t signWord = 0;
  uint32_t signBit = uint32_t{1} << 31;

  /// DPP, or a swizzle.
  std::shared_ptr<const LaneMap> shuffle;

  bool isVector() const { return kind == Kind::Vector; }
  bool isRegister() const { return kind != Kind::Constant; }
  RegisterId id() const { return isVector() ? index : scalarId(index); }
};

class Wave;
struct Instruction;

/// The per-lane results of an ALU instruction, before they are written to registers.
struct VectorResult {
  Lanes low, high, flags;
};

using Handler = void (*)(Wave &, const Instruction &);
using Compute = void (*)(const Wave &, const Instruction &, VectorResult &);

struct Instruction {
  Handler handler = nullptr;
  /// Computes a vector ALU instruction's result, which the handler then stores.
  Compute compute = nullptr;
  RegisterOperation operation;
  /// Whether the instruction is `operation`, or else the operation of each of its halves in turn.
  bool hasOnlyOperations = false;
  Effects effects;
  Timing timing;
  RegisterUses uses;
  /// The printed operands, followed by any that the mnemonic implies.
  std::vector<Operand> operands;
  /// The halves of a packed or dual instruction. Both read before either writes.
  std::vector<Instruction> halves;
  /// `offset` or `offset0`, and `offset1`.
  std::array<int32_t, 2> offsets{};
  /// Bit i says that integer input i is signed.
  uint8_t signedInputs = 0;
  /// For `f8f6f4`: each input's format, and the byte of its scale operand.
  std::array<uint8_t, 2> inputFormats{}, scaleBytes{};
  /// For a sparse product, which set of indices to use. For a permute, its two op_sel bits.
  uint8_t selection = 0;
  /// `v_bitop3`'s result for each value of its three inputs' bits.
  uint8_t truthTable = 0;
  /// For an MFMA: `cbsz`, `abid` and `blgp`.
  uint8_t broadcastSize = 0, broadcastBlock = 0, lanePattern = 0;
  FloatTypes floats;
  /// The output modifiers of a float instruction, which `computeModified` applies.
  float resultFactor = 1;
  bool clamps = false;
  /// For a wait, how many operations of each stream may still be pending.
  WaitLimits waitLimits = noWaitLimits;

  uint64_t address = 0;
  uint64_t nextAddress = 0;
  std::string text;
  /// Why the emulator cannot execute this instruction. Empty if it can.
  std::string refusal;
};

} // namespace tilecheck::emulator
