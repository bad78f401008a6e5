// Lists the bits of registers that a decoded instruction reads and writes.
#pragma once

#include "devices/emulator/instructions/Opcodes.h"

namespace tilecheck::emulator {

RegisterUses usesOf(const Opcode &opcode, const std::vector<Operand> &operands, uint32_t lanes);
RegisterUses usesOfBoth(const std::vector<Instruction> &halves);

} // namespace tilecheck::emulator
