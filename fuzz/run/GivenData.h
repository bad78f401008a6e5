// The user's own data, from a Request to the oracle.
#pragma once

#include "core/result/ResultRecord.h"
#include "oracle/Oracle.h"

namespace tilecheck {

inline constexpr int64_t maxDataBytes = int64_t{2} << 30;

/// A `.npy` file, or the raw bytes. Throws InputError, naming the file, unless it fits.
Tensor readDataFile(const std::string &file, const Operand &operand);

/// Throws InputError.
std::vector<GivenTensor> loadGivenData(const Problem &problem, const Request &request);

} // namespace tilecheck
