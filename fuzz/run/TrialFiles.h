// The files that show a failed trial: its tensors, and a map of what is wrong.
#pragma once

#include "fuzz/run/Check.h"
#include "oracle/Oracle.h"

namespace tilecheck {

/// Among the artifacts of a failure whose whole result could be seen: its ErrorMap.
inline constexpr const char *mapFileName = "map.json";

/// The inputs and a right result.
void saveTrial(const Problem &problem, const Trial &trial, const Artifacts &artifacts);
/// `poison` is what the result held before the run, if that is known.
void saveResult(const Problem &problem, const Trial &trial, const Tensor &actual,
                std::optional<std::array<std::byte, 2>> poison, const Artifacts &artifacts);

} // namespace tilecheck
