#include "tests/core/formats/ReaderSupport.h"

#include <fmt/format.h>

namespace tilecheck {
namespace {

int loopNamed(const Problem &problem, char name) {
  const auto found = std::ranges::find(problem.loops, std::string{name}, &Loop::name);
  return found == problem.loops.end() ? -1 : static_cast<int>(found - problem.loops.begin());
}

AxisCase axisOf(const Problem &problem, int position, int tap) {
  const Dimension &window = *std::ranges::find_if(
      problem.lhs.dimensions, [&](const Dimension &each) { return each.uses(tap); });
  auto coefficient = [&](int loop) {
    return std::ranges::find(window.terms, loop, &IndexTerm::loop)->coefficient;
  };
  const int64_t taps = problem.loops[tap].size;
  if (coefficient(tap) < 0)
    return {problem.loops[position].size, taps, window.zeroInsertion, -coefficient(tap),
            window.offset};
  return {window.extent, taps, coefficient(position), coefficient(tap), -window.offset};
}

} // namespace

Texts problemsOf(const Reading &reading) {
  Texts texts;
  for (const ReadProblem &each : reading.problems)
    texts.push_back(toString(each.problem));
  return texts;
}

std::string onlyProblem(const Reading &reading) {
  return fmt::format("{}{}", fmt::join(problemsOf(reading), "; "),
                     fmt::join(skipsOf(reading), "; "));
}

Texts skipsOf(const Reading &reading) {
  Texts texts;
  for (const SkippedEntry &each : reading.skipped)
    texts.push_back(fmt::format("{}: {}{}", toString(each.place), each.cause,
                                each.count > 1 ? fmt::format(" x{}", each.count) : ""));
  return texts;
}

std::vector<oracle::Allowed> allowedFor(const Problem &problem,
                                        const std::vector<oracle::Values> &inputs) {
  oracle::Inputs data;
  for (const oracle::Values &values : inputs)
    data.push_back(oracle::byElement([&values](int64_t element) { return values.at(element); }));
  const oracle::AllowedResults results =
      oracle::allowedResults(problem, oracle::wholeBox(problem), data, {}, /*likelyExact=*/false);
  std::vector<oracle::Allowed> allowed(results.elements.size());
  for (size_t point = 0; point < allowed.size(); ++point)
    allowed.at(results.elements[point]) = results.allowed[point];
  return allowed;
}

int64_t drawBetween(int64_t least, int64_t most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

ConvolutionCase ConvolutionCase::draw(int64_t rank) {
  ConvolutionCase drawn{drawBetween(1, 2), drawBetween(1, 3), drawBetween(1, 3), drawBetween(1, 2)};
  for (int64_t index = 0; index < rank; ++index) {
    AxisCase axis{0, drawBetween(1, 3), drawBetween(1, 3), drawBetween(1, 2), drawBetween(0, 2)};
    axis.image = std::max<int64_t>(1, axis.dilation * (axis.taps - 1) + 1 - 2 * axis.pad) +
                 drawBetween(0, 4);
    drawn.axes.push_back(axis);
  }
  return drawn;
}

ConvolutionCase ConvolutionCase::of(const Problem &problem) {
  auto size = [&](char name) {
    const int loop = loopNamed(problem, name);
    return loop < 0 ? 1 : problem.loops[loop].size;
  };
  ConvolutionCase found{size('n'), size('g'), size('c'), size('f')};
  for (const auto &[position, tap] : {std::pair{'d', 't'}, {'h', 'r'}, {'w', 's'}})
    if (loopNamed(problem, position) >= 0)
      found.axes.push_back(axisOf(problem, loopNamed(problem, position), loopNamed(problem, tap)));
  return found;
}

} // namespace tilecheck
