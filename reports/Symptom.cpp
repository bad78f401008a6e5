#include "reports/Symptom.h"

#include <fmt/core.h>

#include <regex>

namespace tilecheck {
namespace {

/// Without its numbers, types and lists.
std::string normalised(const std::string &message) {
  static const std::regex particulars(R"(<.*>|\[[^\]]*\]|\w*[0-9]\w*|^spirv-\w+|^generic)");
  return std::regex_replace(
      message.substr(0,
                     std::min<size_t>({message.find('\n'), message.find("; it did not run"), 500})),
      particulars, "");
}

} // namespace

bool isWrongCode(const ResultRecord &failure) {
  using enum Verdict;
  const bool isOfProgram =
      (failure.verdict == Crash || failure.verdict == Timeout) && failure.trial.empty();
  return !isOfProgram && failure.verdict != CompileError && failure.verdict != BadConfig &&
         failure.verdict != Resource;
}

bool speaksForItself(const ResultRecord &failure) {
  // A program that only died, or hung, has said nothing.
  const bool isMute = (failure.verdict == Verdict::Crash || failure.verdict == Verdict::Timeout) &&
                      failure.reason.find(": ") == std::string::npos;
  return !isWrongCode(failure) && !isMute;
}

std::string groupOf(const ResultRecord &failure) {
  using enum Verdict;
  const Verdict verdict = failure.verdict;
  // Which of these a wrong index gives depends only on where it lands.
  const bool isData =
      verdict == Mismatch || verdict == Nan || verdict == Uninitialized || verdict == OutOfBounds;
  return fmt::format("{} {} {}", failure.request.subject, isData ? "data" : toString(verdict),
                     isWrongCode(failure) ? "" : normalised(failure.reason));
}

std::string symptomOf(const ResultRecord &failure) {
  const bool onlyInSpecials = failure.checker.empty() && failure.trial == "special-values";
  const bool storesSameValue = failure.reason.find("sets to that value") != std::string::npos;
  return fmt::format("{} {} {}{}{}", groupOf(failure), toString(failure.verdict), failure.checker,
                     onlyInSpecials ? " special-values" : "", storesSameValue ? " same-value" : "");
}

} // namespace tilecheck
