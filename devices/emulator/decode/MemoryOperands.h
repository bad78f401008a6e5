// The modifiers of memory instructions, and one order for their operands.
#pragma once

#include "devices/emulator/instructions/Opcodes.h"
#include "devices/emulator/isa/Syntax.h"

namespace tilecheck::emulator {

/// Takes the modifiers that it knows out of the statement. Fills and atomics get the operands of a
/// load, and then M0 or their data.
void takeMemoryOperands(Statement &statement, const Opcode &opcode, std::string_view name,
                        Instruction &instruction);

} // namespace tilecheck::emulator
