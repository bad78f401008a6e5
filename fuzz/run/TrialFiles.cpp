#include "fuzz/run/TrialFiles.h"

#include "reports/ErrorMap.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace tilecheck {
namespace {

Tensor reshaped(const Tensor &tensor, Shape shape) {
  return {tensor.type(), std::move(shape), {tensor.bytes().begin(), tensor.bytes().end()}};
}

} // namespace

void saveTrial(const Problem &problem, const Trial &trial, const Artifacts &artifacts) {
  auto tensor = trial.inputs().begin();
  for (const NamedOperand &input : problem.inputs())
    artifacts.save(input.name, reshaped(*tensor++, input.operand->callerShape()));
  artifacts.save("expected", reshaped(trial.expected(), problem.callerResultShape()));
}

void saveResult(const Problem &problem, const Trial &trial, const Tensor &actual,
                std::optional<std::array<std::byte, 2>> poison, const Artifacts &artifacts) {
  artifacts.save("actual", reshaped(actual, problem.callerResultShape()));
  const int64_t size = formatOf(actual.type()).bytesOf(1);
  auto markOf = [&](int64_t element) {
    if (trial.allows(element, actual.get(element)))
      return Mark::Right;
    bool isPoison = poison.has_value();
    for (int64_t byte = element * size; isPoison && byte < (element + 1) * size; ++byte)
      isPoison = actual.bytes()[byte] == (*poison)[byte % 2];
    if (isPoison)
      return Mark::Unwritten;
    return std::isfinite(actual.get(element)) ? Mark::Wrong : Mark::Nan;
  };
  artifacts.save(mapFileName, toJsonText(mapErrors(problem, markOf)));
}

} // namespace tilecheck
