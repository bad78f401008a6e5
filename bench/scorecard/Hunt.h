// One blind campaign against one planted fault, and what the usual methods make of the same fault.
#pragma once

#include "bench/scorecard/UsualMethods.h"
#include "reports/OutputFolder.h"
#include "subjects/builtin/faults/Fault.h"

namespace tilecheck::scorecard {

inline constexpr int64_t maxKernels = 500;

struct Quarry {
  const Fault *fault;
  /// Whether the config verifier is on.
  bool verifies = true;

  std::string name() const { return std::string(fault->name) + (verifies ? "" : ".unverified"); }
};

struct Hunt {
  /// Those that were compiled, up to the first finding or `maxKernels`.
  int64_t kernels = 0;
  std::optional<Finding> finding;
  /// What each usual method makes of the kernel of that finding.
  Sight floats = Sight::Missed, integers = Sight::Missed;
};

/// The finding gets its folder in `folder`.
Hunt hunt(const Quarry &quarry, uint64_t seed, const OutputFolder &folder);

/// Whether small integers catch it on any problem of a suite, with the configs that the rules
/// choose.
bool fixedShapesCatch(const Quarry &quarry, const std::string &suite);

void to_json(Json &json, const Hunt &hunt);
void from_json(const Json &json, Hunt &hunt);

} // namespace tilecheck::scorecard
