// Picks a faster handler for a vector ALU instruction whose operands allow one.
#pragma once

#include "devices/emulator/instructions/Opcodes.h"

namespace tilecheck::emulator {

/// `instruction` must have its final operands. Also sets its RegisterOperation, if it has one.
void chooseFastHandler(const Opcode &opcode, Instruction &instruction);

} // namespace tilecheck::emulator
