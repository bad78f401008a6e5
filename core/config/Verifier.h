// The invariants that the code generator relies on in a Config, whoever chose it.
#pragma once

#include "core/config/Config.h"
#include "core/problem/Problem.h"
#include "core/result/Verdict.h"

#include <optional>
#include <string>

namespace tilecheck {

/// The limit on a tile's size along one loop, and on the multiply-adds of one step. It is low
/// enough that no product of tile sizes overflows.
inline constexpr int64_t maxTileElements = int64_t{1} << 24;

struct ConfigViolation {
  /// BadConfig, or Resource for an otherwise valid config that exceeds the target's limits.
  Verdict verdict = Verdict::BadConfig;
  std::string message;
};

/// The first rule that `config` breaks, if any. `problem` must be valid; `config` may be anything.
std::optional<ConfigViolation> verifyConfig(const Problem &problem, const Target &target,
                                            const Config &config);

} // namespace tilecheck
