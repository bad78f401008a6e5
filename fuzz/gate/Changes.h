// How one kernel differs from what a file expects of it, or from what a baseline made of it.
#pragma once

#include "fuzz/gate/Expectations.h"

namespace tilecheck {

enum class Change : uint8_t {
  None,
  Details,
  Added,
  /// A trial, checker and verdict that was not there before.
  NewFailure,
  Fixed,
  /// Some of its failures are gone. If they stayed listed, they could return unseen.
  PartlyFixed,
  LostCoverage,
};

std::string_view toString(Change change);

struct Comparison {
  Change change = Change::None;
  bool failsGate = false;

  bool operator==(const Comparison &) const = default;
};

/// A kernel that is not listed, or not checked, is `declined`.
Comparison compareWithExpected(const Expectation &expected, const Expectation &actual);

/// For a kernel whose code differs. The baseline has run only if the new build fails.
Comparison compareWithBaseline(const Expectation &baseline, const Expectation &actual);

/// What `--update` writes. A person's reason stays, and a new failure's message is added to it.
Expectation updated(const Expectation &expected, Expectation actual);

} // namespace tilecheck
