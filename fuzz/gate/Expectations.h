// What a gate expects of each kernel, in a file that is made to be read in a diff:
//
//     tilecheck-expectations 1
//
//     problem m=8 n=8 k=8: f32[m,n] = f32[m,k] * f32[k,n]
//       gfx942 mma pass sgprs=16 shared_bytes=1024 spills=0 vgprs=12 loops=0,1,2 …
//       gfx942 generic+prefetch=true mismatch
//         because the prologue is one step too long
//
// A kernel that declines has no line, and one that fails must have its reason. `#` begins a line of
// comment.
#pragma once

#include "fuzz/gate/GateCases.h"

#include <map>

namespace tilecheck {

struct Expectation {
  /// A verdict, or "compiled".
  std::string outcome;
  std::string details, reason;

  bool isFailure() const;
  /// Whether the kernel did all that the gate asked of it.
  bool isSuccess() const { return outcome == "pass" || outcome == "compiled"; }
};

/// By problem and then place, which keeps a diff short.
using Expectations = std::map<std::pair<std::string, std::string>, Expectation>;

Expectation expectationOf(const ResultRecord &record, bool withDetails);

std::string writeExpectations(const Expectations &expectations);
/// Throws InputError, with the file, the line and the cause.
Expectations readExpectations(std::string_view text, std::string_view fileName);

enum class Change : uint8_t {
  None,
  /// These two do not fail a gate.
  Details,
  Added,
  NewFailure,
  Fixed,
  LostCoverage,
};

/// A kernel that is not listed, or not checked, is "declined".
Change changeBetween(const Expectation &expected, const Expectation &actual);

} // namespace tilecheck
