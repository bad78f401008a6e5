#include "devices/emulator/isa/Counters.h"

#include "devices/emulator/isa/Stop.h"
#include "devices/emulator/isa/Syntax.h"

#include <fmt/core.h>

namespace tilecheck::emulator {

WaitLimits parseWait(std::string_view text) {
  WaitLimits limits = noWaitLimits;
  auto &[loads, shared, scalar] = limits;
  auto numberAfter = [&](std::string_view prefix) -> std::optional<int64_t> {
    if (text.find(prefix) == std::string_view::npos)
      return std::nullopt;
    const std::string_view rest = text.substr(text.find(prefix) + prefix.size());
    const std::optional<int64_t> number = parseInteger(rest.substr(0, rest.find(')')));
    if (!number)
      throw Stop(Verdict::Unsupported, fmt::format("the operand of {}", text));
    return number;
  };
  for (const char *prefix : {" vmcnt(", "s_wait_loadcnt "})
    loads = numberAfter(prefix).value_or(loads);
  if (const std::optional<int64_t> both = numberAfter(" lgkmcnt("))
    shared = scalar = *both;
  shared = numberAfter("s_wait_dscnt ").value_or(shared);
  scalar = numberAfter("s_wait_kmcnt ").value_or(scalar);
  // The combined forms have a count in each byte.
  if (const std::optional<int64_t> both = numberAfter("cnt_dscnt ")) {
    shared = *both & 0x3f;
    loads = text.starts_with("s_wait_loadcnt") ? *both >> 8 & 0x3f : loads;
  }
  return limits;
}

} // namespace tilecheck::emulator
