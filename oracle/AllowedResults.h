// What a correct kernel may give for each element of a box. How close it must be follows from the
// data alone, whatever trial they were made for.
#pragma once

#include "oracle/Allowed.h"
#include "oracle/InputData.h"

namespace tilecheck::oracle {

struct AllowedResults {
  /// For each point of the box's parallel loops: its element of the result, and its values.
  std::vector<int64_t> elements;
  std::vector<Allowed> allowed;
};

/// `likelyExact` only saves time.
AllowedResults allowedResults(const Problem &problem, const Box &box, const Inputs &inputs,
                              const DeviceTraits &traits, bool likelyExact);

} // namespace tilecheck::oracle
