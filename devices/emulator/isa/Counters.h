// Memory operations under way fall into streams, and waits name counters that cover those. A stream
// completes in order, except that of scalar loads.
//
//     stream         gfx9      gfx11     gfx12
//     VectorLoads    vmcnt     vmcnt     loadcnt
//     VectorStores   (those)   vscnt     storecnt
//     Shared         lgkmcnt   lgkmcnt   dscnt
//     ScalarLoads    lgkmcnt   lgkmcnt   kmcnt
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tilecheck::emulator {

/// No checker needs to know when a store is done, so gfx11's and gfx12's have no stream.
enum class Stream : uint8_t { VectorLoads, Shared, ScalarLoads };
inline constexpr size_t streamCount = 3;

/// By stream.
using WaitLimits = std::array<uint8_t, streamCount>;
inline constexpr WaitLimits noWaitLimits{255, 255, 255};

/// `text` is a whole wait instruction.
WaitLimits parseWait(std::string_view text);

} // namespace tilecheck::emulator
