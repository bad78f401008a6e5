// Data whose terms are random, but add up to a chosen sum in every row.
#pragma once

#include "oracle/Noise.h"
#include "oracle/RowsAndTerms.h"

namespace tilecheck::oracle {

/// Each row has whole numbers from 1 to `limit` in magnitude, whose sum is `target` or near it.
/// They are the terms for which `row + term` is a multiple of `period`. The others are zero.
InputData rowsWithSum(const RowsAndTerms &view, int64_t target, int64_t limit, int64_t period,
                      Noise noise);

} // namespace tilecheck::oracle
