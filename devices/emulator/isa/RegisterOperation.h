// The commonest kind of vector ALU instruction: one whose operands are all vector registers, or
// halves of them, with no modifier. It needs only a function and four register numbers, and so runs
// much faster than an Instruction that is read operand by operand.
#pragma once

#include "devices/emulator/isa/Registers.h"

namespace tilecheck::emulator {

struct RegisterOperation {
  static constexpr size_t maxInputs = 3;

  struct Operands {
    uint16_t result = 0;
    /// Twice the register's number, plus 1 for its high half.
    std::array<uint16_t, maxInputs> inputs{};
  };
  using Function = void (*)(Lanes *registers, uint32_t lanes, Operands);

  /// Writes every lane, and computes in the default float mode. Null if the instruction is not of
  /// this kind.
  Function run = nullptr;
  Operands operands;
};

} // namespace tilecheck::emulator
