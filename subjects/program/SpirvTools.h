// SPIRV-Tools' programs. Those beside tilecheck's own lavapipe come first, since Debian's predate
// cooperative matrices; that is also why they are run and not linked.
#pragma once

#include "core/result/CheckerEvent.h"

#include <filesystem>
#include <span>

namespace tilecheck {

/// Empty if there is none.
std::filesystem::path spirvValidator();

/// `compile-error` for an invalid module, and `unsupported` if no validator knows enough to say.
std::optional<CheckerEvent> validateSpirv(std::span<const std::byte> code);

/// Or why it could not be done.
std::string disassembleSpirv(std::span<const std::byte> code);

} // namespace tilecheck
