// What a gate expects of each kernel, in a file that is made to be read in a diff:
//
//     tilecheck-expectations 2
//
//     problem m=8 n=8 k=8: f32[m,n] = f32[m,k] * f32[k,n]
//       gfx942 mma pass sgprs=16 shared_bytes=1024 spills=0 vgprs=12 loops=0,1,2 …
//       gfx942 generic+prefetch=true mismatch
//         fails special-values - mismatch
//         because the prologue is one step too long
//
// A kernel that declines has no line. One that fails has each failure's trial, checker and verdict,
// and must have its reason. `#` begins a line of comment.
#pragma once

#include "fuzz/gate/GateCases.h"

#include <map>

namespace tilecheck {

struct Expectation {
  Verdict verdict = Verdict::Declined;
  std::string details, reason;
  /// With none listed, as in a file of version 1, only a failure before any trial is expected.
  Failures failures;

  /// Whether the kernel did all that the gate asked of it.
  bool isSuccess() const { return verdict == Verdict::Pass || verdict == Verdict::Compiled; }
};

/// By problem and then place, which keeps a diff short.
using Expectations = std::map<KernelKey, Expectation>;

Expectation expectationOf(const ResultRecord &record, bool withDetails);

std::string writeExpectations(const Expectations &expectations);
/// Throws InputError, with the file, the line and the cause.
Expectations readExpectations(std::string_view text, std::string_view fileName);

} // namespace tilecheck
