// What became of one kernel. Logic reads the values here; `message` is only for people.
#pragma once

#include "core/result/CheckerEvent.h"

#include <set>

namespace tilecheck {

/// How far the kernel had come.
enum class Stage : uint8_t { Configure, Compile, Run };

/// One way in which a kernel failed. `trial` is empty before it ran, and `checker` for wrong values
/// and for what no checker saw.
struct Failure {
  std::string trial, checker;
  Verdict verdict = Verdict::Mismatch;

  auto operator<=>(const Failure &) const = default;
};

using Failures = std::set<Failure>;

struct Outcome {
  /// All but `failures` and `gap` tell of the first thing that stood in the way of a pass.
  Verdict verdict = Verdict::Unsupported;
  Stage stage = Stage::Configure;
  Cause cause = Cause::None;
  /// What a program said as it failed, without the particulars of this kernel. It has no word of
  /// tilecheck's own, so ids and groups outlast a change of `message`.
  std::string signature;
  std::string message;
  std::string trial, checker;
  std::optional<EventSite> site, otherSite;
  /// Of every trial. Empty unless the verdict is a finding.
  Failures failures;
  /// For a kernel that fails: why it was judged only in part, so that `failures` may lack some.
  Cause gap = Cause::None;

  /// Why all or part of the kernel could not be judged, or `None`.
  Cause unjudgedCause() const { return verdict == Verdict::Unsupported ? cause : gap; }
  bool harnessFailed() const {
    return unjudgedCause() == Cause::HarnessFailure || unjudgedCause() == Cause::DiskFull;
  }
  bool operator==(const Outcome &) const = default;
};

Outcome outcomeOf(const CheckerEvent &event, Stage stage, const std::string &trial = "");

/// Such as "mismatch in exact, precision; race (shared-race) in exact".
std::string toString(const Failures &failures);

void to_json(Json &json, const Failure &failure);
void from_json(const Json &json, Failure &failure);

/// The fields of a result, but for `verdict`, which has its place among the first.
void addFields(Json &result, const Outcome &outcome);
Outcome outcomeIn(const Json &result);

} // namespace tilecheck
