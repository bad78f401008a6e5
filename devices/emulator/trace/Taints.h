// Which parts of a wave's registers and scratch memory depend on the kernel's data, and which of
// the other parts a run of the trace will have right. Vector registers are followed by lane and by
// 16-bit half, since compilers keep data in one half and an index in the other.
#pragma once

#include "devices/emulator/isa/Instruction.h"
#include "devices/emulator/trace/Trace.h"

#include <optional>
#include <span>

namespace tilecheck::emulator {

/// An instruction's result has the greatest taint of its inputs.
enum class Taint : uint8_t {
  /// The same in every run.
  Fixed,
  /// Depends on the data, and the trace computes it.
  Data,
  /// Depends on the data, and either the trace does not compute it, or other data might make it
  /// undefined. The kernel can be traced only if such a value is never stored.
  Dropped
};

/// LLVM uses a 64-bit multiply-add for a 32-bit one, with whatever was left in the addend's high
/// register. The low word of the result does not depend on that.
inline std::span<const RegisterUse> readsOfFirstWord(const Instruction &instruction) {
  const bool skipsLast =
      instruction.effects.addsWideAddend && instruction.operands.back().isRegister();
  return std::span(instruction.uses.reads).first(instruction.uses.reads.size() - skipsLast);
}

class SlotTaints {
public:
  Taint of(uint32_t bits, uint64_t lanes) const {
    if (inHalves(dropped, bits) & lanes) [[unlikely]]
      return Taint::Dropped;
    return inHalves(varying, bits) & lanes ? Taint::Data : Taint::Fixed;
  }
  /// Whether a run of the trace may have other values than this run in any of these bits.
  bool lacksFixedBits(uint32_t bits, uint64_t lanes) const {
    return !hasFixedBits && (inHalves({~varying[0], ~varying[1]}, bits) & lanes) != 0;
  }
  uint32_t fixedBitsOf(uint32_t lane) const {
    return (varying[0] >> lane & 1 ? 0 : halves[0]) | (varying[1] >> lane & 1 ? 0 : halves[1]);
  }

  bool isAllData(uint64_t lanes) const {
    return (varying[0] & varying[1] & ~(dropped[0] | dropped[1])) == lanes;
  }
  bool isAllFixed() const { return (varying[0] | varying[1]) == 0; }

  /// Sets the taint of each half that has any of `bits`.
  void set(uint32_t bits, uint64_t lanes, Taint taint) {
    if (bits == ~uint32_t{0} && taint == Taint::Data) [[likely]] {
      varying = {varying[0] | lanes, varying[1] | lanes};
      dropped = {dropped[0] & ~lanes, dropped[1] & ~lanes};
      return;
    }
    for (size_t half = 0; half < halves.size(); ++half) {
      const uint64_t written = bits & halves[half] ? lanes : 0;
      varying[half] = (varying[half] & ~written) | (taint != Taint::Fixed ? written : 0);
      dropped[half] = (dropped[half] & ~written) | (taint == Taint::Dropped ? written : 0);
    }
    hasFixedBits &= taint != Taint::Fixed;
  }
  void copy(const SlotTaints &from, uint64_t lanes) {
    for (size_t half = 0; half < halves.size(); ++half) {
      varying[half] = (varying[half] & ~lanes) | (from.varying[half] & lanes);
      dropped[half] = (dropped[half] & ~lanes) | (from.dropped[half] & lanes);
    }
    hasFixedBits = false;
  }

  /// Returns the halves that `bits` cover only in part. Writing `bits` keeps the rest of those.
  static uint32_t partlyCovered(uint32_t bits) {
    uint32_t partly = 0;
    for (const uint32_t half : halves)
      partly |= (bits & half) != 0 && (bits & half) != half ? half : 0;
    return partly;
  }

  /// Whether a run of the trace has all the fixed bits right.
  bool hasFixedBits = false;

private:
  /// A lane mask for each half.
  using Masks = std::array<uint64_t, 2>;
  static constexpr std::array<uint32_t, 2> halves{0x0000ffff, 0xffff0000};

  static uint64_t inHalves(const Masks &masks, uint32_t bits) {
    return (bits & halves[0] ? masks[0] : 0) | (bits & halves[1] ? masks[1] : 0);
  }

  /// `dropped` is a subset of `varying`.
  Masks varying{}, dropped{};
};

struct ScalarTaint {
  Taint taint = Taint::Fixed;
  /// What a run of the trace has in the register, if that is known.
  std::optional<uint32_t> value;
};

struct WaveTaints {
  Taint of(const RegisterUse &use, uint64_t lanes) const {
    return isScalar(use.id) ? scalars[use.id - vectorRegisterCount].taint
                            : slots[use.id].of(use.bits, lanes);
  }

  uint32_t fixedBitsOf(RegisterId id, uint32_t lane) const {
    if (!isScalar(id))
      return slots[id].fixedBitsOf(lane);
    return of({id}, 1) == Taint::Fixed ? ~uint32_t{0} : 0;
  }

  std::vector<SlotTaints> slots;
  std::array<ScalarTaint, scalarRegisterCount> scalars{};
  /// Has every register that is not fixed, and every vector register with `hasFixedBits`. The
  /// tracer can ignore an instruction that computes on other registers only.
  RegisterSet watched;
  /// Has every register but the vector registers that hold only `Taint::Data`. An instruction that
  /// computes on those alone changes no taint.
  RegisterSet notAllData;
  /// The float mode in a run of the trace, if it has been set.
  std::optional<uint32_t> mode;
};

} // namespace tilecheck::emulator
