#include "devices/emulator/decode/FastHandlers.h"

namespace tilecheck::emulator {
namespace {

/// Whether `Opcode::onRegisters` reads input number `index` as `compute` does.
bool isRegisterInput(const Opcode &opcode, size_t index, const Operand &input) {
  if (!input.isVector() || input.shuffle || input.negate || input.absolute)
    return false;
  if ((opcode.halfInputs >> index & 1) == 0)
    return input.width == 32;
  // A function of 16 bits takes the low half of a whole register, but a mixed one takes an f32.
  return input.width == 16 || (input.width == 32 && opcode.family != Family::Mixed);
}

} // namespace

void chooseFastHandler(const Opcode &opcode, Instruction &instruction) {
  const std::span<const Operand> operands = instruction.operands;
  if (!opcode.storeWholeRegister || opcode.handler != storeValue || !operands[0].isVector() ||
      operands[0].width != 32)
    return;
  instruction.handler = opcode.storeWholeRegister;
  if (!opcode.onRegisters)
    return;
  RegisterOperation operation{opcode.onRegisters, {.result = operands[0].index}};
  for (size_t index = 0; const Operand &input : operands.subspan(1)) {
    if (!isRegisterInput(opcode, index, input))
      return;
    operation.operands.inputs.at(index++) = 2 * input.index + input.shift / 16;
  }
  instruction.handler = runRegisterOperation;
  instruction.operation = operation;
  instruction.hasOnlyOperations = true;
}

} // namespace tilecheck::emulator
