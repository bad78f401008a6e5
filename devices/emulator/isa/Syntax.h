// The printed form of an instruction, taken apart with no knowledge of what it does.
#pragma once

#include "devices/emulator/isa/Instruction.h"

#include <map>
#include <string_view>

namespace tilecheck::emulator {

struct Statement {
  std::string_view mnemonic;
  std::vector<Operand> operands;
  /// By name. A modifier such as `clamp` has an empty value.
  std::map<std::string_view, std::string_view> modifiers;
};

/// The result points into `text`. Throws Stop, as `unsupported`, for a token that it does not know.
Statement parseStatement(std::string_view text);

/// Decimal or hexadecimal, with a sign or without.
std::optional<int64_t> parseInteger(std::string_view text);

/// The one name under which the tables have an instruction, whatever its generation and encoding.
std::string canonicalMnemonic(std::string_view printed);

} // namespace tilecheck::emulator
