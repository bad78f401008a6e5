// Propagates undefined bits through an instruction without a rule for each opcode. The instruction
// is run several times with different values in those bits, and a result bit is undefined if it
// varies.
//
// A result is therefore undefined only if it really depends on an undefined input: a select depends
// only on the chosen side, and AND with a defined zero is defined. The probe values are all zeros,
// all ones, both signed extremes, a huge float of each sign, all ones in one input alone, the other
// operand of a comparison, and four pseudo-random values. They include a NaN of every format, so an
// undefined float times zero stays undefined. If any bit of a float or a matrix element varies, the
// whole number is undefined.
#pragma once

#include "devices/emulator/wave/Wave.h"

namespace tilecheck::emulator {

/// Runs an ALU instruction or a branch that reads an undefined bit. Throws Stop if the branch's
/// direction or EXEC depends on one.
void runOnUndefined(Wave &wave, const Instruction &instruction);

/// Whether the instruction has bitwise operands (see `Effects::bitwiseOperands`), and `holds(id)`
/// is true of each register of its other operands.
template <typename Predicate>
bool isBitwiseWithControl(const Instruction &instruction, Predicate holds) {
  const uint8_t bitwise = instruction.effects.bitwiseOperands;
  for (size_t index = 0; bitwise != 0 && index < instruction.operands.size(); ++index) {
    const Operand &operand = instruction.operands[index];
    if (!operand.isRegister() || (bitwise >> index & 1))
      continue;
    for (RegisterId id = operand.id(); id < operand.id() + operand.count; ++id)
      if (!holds(id))
        return false;
  }
  return bitwise != 0;
}

struct VariedBits {
  RegisterId id;
  Lanes bits;
};

/// Only probes the instruction, and returns the bits that varied in each register that it writes.
std::vector<VariedBits> probeResults(Wave &wave, const Instruction &instruction);

} // namespace tilecheck::emulator
