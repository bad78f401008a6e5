// Limits on input that more than one reader keeps.
#pragma once

#include <cstdint>

namespace tilecheck {

inline constexpr int64_t maxTextBytes = int64_t{64} << 20;

} // namespace tilecheck
