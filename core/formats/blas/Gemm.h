// What one command of hipblaslt-bench or rocblas-bench computes:
//
//     D = activation(alpha · op(A) · op(B) + beta · C + bias)
//
// BLAS stores matrices by columns, so the problem's result is [n,m].
#pragma once

#include "core/formats/text/Collector.h"

#include <span>

namespace tilecheck::blas {

enum class Driver : uint8_t { HipBlasLt, RocBlas };

/// `words` are the command's arguments. Throws Inexpressible or InputError.
void collect(Driver driver, std::span<const std::string> words, const ReadOptions &options,
             const Place &place, Collector &collector);

} // namespace tilecheck::blas
