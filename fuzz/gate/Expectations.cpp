#include "fuzz/gate/Expectations.h"

#include "core/formats/text/TextInput.h"
#include "core/problem/Errors.h"
#include "core/problem/ProblemText.h"
#include "fuzz/CheckKernel.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace tilecheck {
namespace {

constexpr std::string_view magic = "tilecheck-expectations";
constexpr std::string_view version = "1";

std::string oneLine(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  return std::string(trimmed(text));
}

class Reader {
public:
  void read(std::string_view line) {
    const std::string_view first = takeWord(line);
    if (first.empty() || first.starts_with('#'))
      return;
    line = trimmed(line);
    if (first == "because" && last) {
      last->reason += (last->reason.empty() ? "" : " ") + std::string(line);
      return;
    }
    finishKernel();
    if (!std::exchange(hasHeader, true))
      readHeader(first, line);
    else if (first == "problem")
      problem = toString(parseProblem(line));
    else
      readKernel(first, line);
  }

  void finishKernel() {
    if (last && last->isFailure() && last->reason.empty())
      throw InputError("the known failure before this needs a line that begins with 'because'");
    last = nullptr;
  }

  Expectations expectations;

private:
  static void readHeader(std::string_view first, std::string_view rest) {
    if (first != magic)
      throw InputError(fmt::format("the file must begin with '{} {}'", magic, version));
    if (rest != version)
      throw InputError(fmt::format("it has format version {}, and this tilecheck reads version {}",
                                   printable(rest), version));
  }

  void readKernel(std::string_view target, std::string_view line) {
    const std::string place = fmt::format("{} {}", target, takeWord(line));
    const std::string outcome(takeWord(line));
    if (problem.empty() || outcome.empty())
      throw InputError("expected 'problem TEXT', or under one 'TARGET PATH VERDICT'");
    if (outcome != "compiled")
      verdictNamed(outcome);
    const auto [entry, isNew] =
        expectations.try_emplace({problem, place}, outcome, std::string(trimmed(line)));
    if (!isNew)
      throw InputError(fmt::format("{} is listed twice for this problem", printable(place)));
    last = &entry->second;
  }

  bool hasHeader = false;
  std::string problem;
  Expectation *last = nullptr;
};

} // namespace

bool Expectation::isFailure() const { return !isSuccess() && isFinding(verdictNamed(outcome)); }

Expectation expectationOf(const ResultRecord &record, bool withDetails) {
  Expectation expectation{
      std::string(record.reason == onlyCompiled ? "compiled" : toString(record.verdict))};
  if (!expectation.isSuccess())
    expectation.reason = oneLine(record.reason);
  if (!withDetails)
    return expectation;
  for (const auto &[name, value] : record.resources)
    expectation.details += fmt::format("{}={} ", name, value);
  // Ours begins with its path.
  expectation.details =
      oneLine(expectation.details +
              record.config.substr(isExternal(record.request) ? 0 : record.config.find(' ') + 1));
  return expectation;
}

std::string writeExpectations(const Expectations &expectations) {
  std::string text = fmt::format("{} {}\n# `tilecheck gate --update` rewrites this file. It keeps "
                                 "the reasons, which are yours to edit.\n",
                                 magic, version);
  std::string_view previous;
  for (const auto &[kernel, expectation] : expectations) {
    if (expectation.outcome == "declined")
      continue;
    if (std::exchange(previous, kernel.first) != kernel.first)
      text += fmt::format("\nproblem {}\n", kernel.first);
    text += fmt::format("  {} {}{}{}\n", kernel.second, expectation.outcome,
                        expectation.details.empty() ? "" : " ", expectation.details);
    if (!expectation.reason.empty())
      text += fmt::format("    because {}\n", expectation.reason);
  }
  return text;
}

Expectations readExpectations(std::string_view text, std::string_view fileName) {
  text = checkedText(text, fileName);
  Reader reader;
  int line = 0;
  try {
    for (++line; !text.empty(); ++line)
      reader.read(takeLine(text));
    reader.finishKernel();
  } catch (const InputError &error) {
    throw InputError(fmt::format("{}:{}: {}", fileName, line, error.what()));
  }
  return reader.expectations;
}

Change changeBetween(const Expectation &expected, const Expectation &actual) {
  if (expected.outcome == actual.outcome)
    return expected.details == actual.details || actual.outcome == "declined" ? Change::None
                                                                              : Change::Details;
  if (actual.isFailure())
    return Change::NewFailure;
  if (expected.isFailure() && actual.isSuccess())
    return Change::Fixed;
  const bool wasCovered = expected.isSuccess() || expected.isFailure();
  return wasCovered && actual.outcome != "pass" ? Change::LostCoverage : Change::Added;
}

} // namespace tilecheck
