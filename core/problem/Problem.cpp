#include "core/problem/Problem.h"

#include <algorithm>

namespace tilecheck {
namespace {

Shape sizesOf(const std::vector<OuterExtent> &extents) {
  Shape sizes;
  for (const OuterExtent &extent : extents)
    sizes.push_back(extent.size);
  return sizes;
}

} // namespace

bool Dimension::uses(int loop) const {
  return std::ranges::find(terms, loop, &IndexTerm::loop) != terms.end();
}

Shape Operand::shape() const {
  Shape shape;
  for (const Dimension &dimension : dimensions)
    shape.push_back(dimension.extent);
  return shape;
}

bool Operand::uses(int loop) const {
  return std::ranges::any_of(dimensions, [&](const Dimension &each) { return each.uses(loop); });
}

bool Problem::isReduction(int loop) const {
  return std::ranges::find(result, loop, &ResultDimension::loop) == result.end();
}

bool Problem::isDynamic() const { return std::ranges::any_of(loops, &Loop::dynamic); }

bool Problem::isDynamic(const Dimension &dimension) const {
  return std::ranges::any_of(dimension.terms,
                             [&](const IndexTerm &term) { return loops[term.loop].dynamic; });
}

bool Problem::isPlain(const Dimension &dimension) const {
  return dimension.terms.size() == 1 && dimension == plainDimension(dimension.terms[0].loop);
}

Dimension Problem::plainDimension(int loop) const {
  return {.extent = loops[loop].size, .terms = {{loop, 1}}};
}

std::pair<int64_t, int64_t> Problem::indexRange(const Dimension &dimension) const {
  int64_t low = dimension.offset;
  int64_t high = dimension.offset;
  for (const IndexTerm &term : dimension.terms)
    (term.coefficient < 0 ? low : high) += term.coefficient * (loops[term.loop].size - 1);
  return {low, high};
}

int64_t Problem::tightExtent(const Dimension &dimension) const {
  return std::max<int64_t>(indexRange(dimension).second, 0) / dimension.zeroInsertion + 1;
}

std::vector<NamedOperand> Problem::inputs() const {
  std::vector<NamedOperand> operands{{"lhs", &lhs, Role::Lhs}, {"rhs", &rhs, Role::Rhs}};
  if (init)
    operands.push_back({"init", &*init, Role::Init});
  int multipliers = 0;
  int biases = 0;
  for (const EpilogueStep &step : epilogue) {
    if (!step.operand)
      continue;
    const bool isScale = step.kind == StepKind::Scale;
    std::string name = isScale ? "scale" : "bias";
    if (const int use = ++(isScale ? multipliers : biases); use > 1)
      name += std::to_string(use);
    operands.push_back({name, &*step.operand, isScale ? Role::Scale : Role::Bias});
  }
  if (scales)
    operands.insert(operands.end(), {{"lhs_scale", &scales->lhs, Role::LhsScales},
                                     {"rhs_scale", &scales->rhs, Role::RhsScales}});
  return operands;
}

size_t Problem::inputIndex(Role role) const {
  const std::vector<NamedOperand> operands = inputs();
  return std::ranges::find(operands, role, &NamedOperand::role) - operands.begin();
}

ElementType Problem::resultType() const {
  ElementType type = accumulator;
  for (const EpilogueStep &step : epilogue)
    if (step.kind == StepKind::Convert)
      type = step.type;
  return type;
}

Shape Problem::resultShape() const {
  Shape shape;
  for (const ResultDimension &dimension : result)
    shape.push_back(dimension.padLow + loops[dimension.loop].size + dimension.padHigh);
  return shape;
}

int64_t Problem::reductionSize() const {
  int64_t size = 1;
  for (int loop = 0; loop < loopCount(); ++loop)
    if (isReduction(loop))
      size *= loops[loop].size;
  return size;
}

double Problem::multiplyAdds() const {
  double count = 1;
  for (const Loop &loop : loops)
    count *= static_cast<double>(loop.size);
  return count;
}

Shape Operand::callerShape() const { return outerShape ? sizesOf(*outerShape) : shape(); }

Shape Problem::callerResultShape() const {
  return resultOuterShape ? sizesOf(*resultOuterShape) : resultShape();
}

} // namespace tilecheck
