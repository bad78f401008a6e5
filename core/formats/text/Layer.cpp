#include "core/formats/text/Layer.h"

#include "core/formats/text/Collector.h"
#include "core/support/Errors.h"

#include <fmt/core.h>

namespace tilecheck {

void Layer::setInputTypes(ElementType lhs, ElementType rhs) {
  using enum ElementType;
  problem.lhs.type = lhs;
  problem.rhs.type = rhs;
  if (lhs == F64 || rhs == F64)
    problem.accumulator = F64;
  else
    problem.accumulator = isFloat(lhs) || isFloat(rhs) ? F32 : I32;
}

Operand Layer::broadcastOperand(ElementType type, uint64_t mask) const {
  LoopsByDimension kept;
  for (size_t dimension = 0; dimension < resultLoops.size(); ++dimension)
    if (mask >> dimension & 1)
      kept.push_back(resultLoops[dimension]);
  Operand operand = plainOperand(problem, kept);
  operand.type = type;
  return operand;
}

Operand Layer::resultOperand(ElementType type) const {
  Operand operand{.type = type, .outerShape = problem.resultOuterShape};
  for (const ResultDimension &dimension : problem.result)
    operand.dimensions.push_back(problem.plainDimension(dimension.loop));
  return operand;
}

Operand Layer::widening(Operand operand) const {
  const ElementType value = problem.resultType();
  if (!convertsExactly(operand.type, value))
    throw Inexpressible(fmt::format("a tensor of {} would be rounded to {}", toString(operand.type),
                                    toString(value)));
  return operand;
}

void Layer::addBias(const Operand &bias) {
  if (!problem.init && problem.epilogue.empty())
    problem.init = bias;
  else
    problem.epilogue.push_back({.kind = StepKind::Bias, .operand = bias});
}

void Layer::addStep(StepKind kind, double constant) {
  const ElementType type = problem.resultType();
  problem.epilogue.push_back({kind, isFloat(type) ? roundTo(type, constant) : constant});
}

void Layer::convertTo(ElementType type) {
  if (type != problem.resultType())
    problem.epilogue.push_back({.kind = StepKind::Convert, .type = type});
}

Operand plainOperand(const Problem &problem, const LoopsByDimension &dimensions) {
  Operand operand;
  Extents outer;
  bool reshaped = false;
  for (const std::vector<int> &loops : dimensions) {
    OuterExtent &extent = outer.emplace_back();
    for (int loop : loops) {
      operand.dimensions.push_back(problem.plainDimension(loop));
      extent.size = boundedProduct(extent.size, problem.loops[loop].size);
      extent.dynamic |= problem.loops[loop].dynamic;
    }
    reshaped |= loops.size() != 1;
  }
  if (reshaped)
    operand.outerShape = outer;
  return operand;
}

void setResult(Problem &problem, const LoopsByDimension &dimensions) {
  for (const std::vector<int> &loops : dimensions)
    for (int loop : loops)
      problem.result.push_back({loop});
  problem.resultOuterShape = plainOperand(problem, dimensions).outerShape;
}

int64_t boundedProduct(int64_t a, int64_t b) {
  int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product) || product > maxTensorElements ||
      product < -maxTensorElements)
    throw InputError(fmt::format("the size {} x {} is past the limit of 2^40", a, b));
  return product;
}

} // namespace tilecheck
