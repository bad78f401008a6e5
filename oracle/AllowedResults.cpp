#include "oracle/AllowedResults.h"

#include <algorithm>
#include <cmath>

namespace tilecheck::oracle {
namespace {

std::vector<int64_t> resultElements(const Problem &problem, const LoopSpace &points, Range some) {
  const Shape strides = rowMajorStrides(problem.resultShape());
  std::vector<int64_t> perLoop(problem.loops.size());
  int64_t origin = 0;
  for (size_t dim = 0; dim < strides.size(); ++dim) {
    perLoop[problem.result[dim].loop] = strides[dim];
    origin += problem.result[dim].padLow * strides[dim];
  }
  std::vector<int64_t> elements = points.weighted(perLoop, some.first, some.count);
  for (int64_t &element : elements)
    element += origin;
  return elements;
}

/// A vectorised `applyEpilogue` for an epilogue that has only conversions.
void convertAll(const Problem &problem, std::span<double> ends) {
  roundAll(problem.accumulator, ends);
  for (const EpilogueStep &step : problem.epilogue)
    roundAll(step.type, ends);
}

} // namespace

void forEachAllowedChunk(
    const Problem &problem, const Box &box, const Inputs &inputs, const DeviceTraits &traits,
    bool likelyExact,
    const std::function<void(std::span<const int64_t> elements, AllowedChunk &)> &visit) {
  const LoopSpace points(box, [&](int loop) { return !problem.isReduction(loop); });
  // The initial value and the epilogue's tensors, at each point.
  std::vector<Values> elementwise;
  const std::vector<NamedOperand> operands = problem.inputs();
  for (size_t input = 0; input < inputs.size(); ++input)
    if (isElementwise(operands[input].role))
      elementwise.push_back(
          read(inputs[input], points.weighted(loopStrides(problem, *operands[input].operand))));
  const AllowedSums sums(problem, box, inputs, elementwise, traits, likelyExact);

  const bool onlyConverts = !traits.flushesSubnormals &&
                            std::ranges::all_of(problem.epilogue, [](const EpilogueStep &step) {
                              return step.kind == StepKind::Convert;
                            });
  static constexpr std::array<double, AllowedChunk::capacity> zeros{};
  const std::span stepTensors = std::span(elementwise).subspan(problem.init ? 1 : 0);
  Values values(stepTensors.size());
  AllowedChunk chunk;
  for (int64_t first = 0, size = points.size(); first < size; first += AllowedChunk::capacity) {
    const int64_t count = std::min(AllowedChunk::capacity, size - first);
    sums.fill(first, std::span(problem.init ? &elementwise[0][first] : zeros.data(), count), chunk);
    if (onlyConverts) {
      convertAll(problem, std::span(chunk.low).first(count));
      convertAll(problem, std::span(chunk.high).first(chunk.isExact ? 0 : count));
    } else {
      chunk.makeIntervals();
    }
    for (int64_t index = 0; !onlyConverts && index < count; ++index) {
      for (size_t step = 0; step < values.size(); ++step)
        values[step] = stepTensors[step][first + index];
      chunk.set(index, applyEpilogue(problem, chunk.at(index), values, traits));
    }
    visit(resultElements(problem, points, {first, count}), chunk);
  }
}

AllowedResults allowedResults(const Problem &problem, const Box &box, const Inputs &inputs,
                              const DeviceTraits &traits, bool likelyExact) {
  AllowedResults results;
  forEachAllowedChunk(problem, box, inputs, traits, likelyExact,
                      [&](std::span<const int64_t> elements, const AllowedChunk &chunk) {
                        for (int64_t index = 0; index < chunk.size; ++index) {
                          results.elements.push_back(elements[index]);
                          results.allowed.push_back(chunk.at(index));
                        }
                      });
  return results;
}

} // namespace tilecheck::oracle
