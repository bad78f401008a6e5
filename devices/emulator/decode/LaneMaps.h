// The fixed shuffles that modifiers name: DPP, and the patterns of ds_swizzle.
#pragma once

#include "devices/emulator/isa/Syntax.h"

namespace tilecheck::emulator {

/// Each takes the modifiers that it knows out of the statement, and throws Stop if none names a
/// shuffle.
LaneMap takeDpp(Statement &statement);
LaneMap takeSwizzle(Statement &statement);

} // namespace tilecheck::emulator
