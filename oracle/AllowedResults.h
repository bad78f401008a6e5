// The values that a correct kernel may produce for each result element of a box. The tolerance
// depends only on the input data, not on the kind of trial.
#pragma once

#include "oracle/AllowedSums.h"

namespace tilecheck::oracle {

struct AllowedResults {
  /// For each point of the box's parallel loops: its index in the result, and its allowed values.
  std::vector<int64_t> elements;
  std::vector<Allowed> allowed;
};

/// `likelyExact` is a hint that the sums are exact. It affects only speed.
AllowedResults allowedResults(const Problem &problem, const Box &box, const Inputs &inputs,
                              const DeviceTraits &traits, bool likelyExact);

/// Gives the same as `allowedResults`, a few points at a time.
void forEachAllowedChunk(
    const Problem &problem, const Box &box, const Inputs &inputs, const DeviceTraits &traits,
    bool likelyExact,
    const std::function<void(std::span<const int64_t> elements, AllowedChunk &)> &visit);

} // namespace tilecheck::oracle
