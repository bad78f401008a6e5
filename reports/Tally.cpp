#include "reports/Tally.h"

#include <fmt/core.h>

namespace tilecheck {

int64_t Tally::failures() const {
  int64_t total = 0;
  for (const auto &[verdict, number] : counts)
    total += isFinding(verdict) ? number : 0;
  return total;
}

std::string Tally::devices() const {
  std::string text;
  for (const auto &[name, kernels] : byDevice) {
    text += text.empty() ? " on " : " and on ";
    text += name.empty() ? "the emulator" : name + ", which has no race checker";
    if (byDevice.size() > 1)
      text += fmt::format(" ({})", kernels);
  }
  return text;
}

std::string Tally::toString() const {
  std::string text = fmt::format("{} pass", count(Verdict::Pass));
  if (sampledPasses > 0)
    text += fmt::format(" ({} sampled)", sampledPasses);
  for (const auto &[verdict, number] : counts)
    if (verdict != Verdict::Pass)
      text += fmt::format(", {} {}", number, tilecheck::toString(verdict));
  return text;
}

} // namespace tilecheck
