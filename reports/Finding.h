// One bug: the kernel that first showed it, the smallest that still does, and what it needs.
#pragma once

#include "core/result/ResultRecord.h"
#include "reports/ErrorMap.h"
#include "reports/Evidence.h"

namespace tilecheck {

/// How much a condition narrows down where a bug that needs it lies. It is stored as its number.
enum class Specificity : uint8_t {
  /// Needed only for the damage to show, as a stray store needs a second output to overwrite.
  Incidental,
  /// Many bugs need such a condition, such as an intrinsic or a type.
  Low,
  /// A compiler has separate code for this condition, which is where the bug most likely is.
  High,
};

struct Condition {
  std::string name;
  /// It goes on from "fails only", with the kernel's own numbers.
  std::string phrase;
  Specificity specificity = Specificity::Low;
};

struct Finding {
  /// Letters, digits and '-'. It follows from the group and the necessary conditions as they were
  /// first found, and never changes.
  std::string id;
  ResultRecord original;
  ResultRecord shrunk;
  /// False if shrinking ran out of steps.
  bool minimal = false;
  /// A shell command.
  std::string replay;
  /// False if the shrunk kernel did not fail in the same way when it was run again.
  bool reproduced = true;

  /// The conditions that the shrunk kernel meets, the most specific first.
  std::vector<Condition> conditions;
  Evidence evidence;
  /// The names of the conditions that it needs, as they were first found. No later failure takes
  /// one away, or the finding would grow until it hid other bugs.
  std::vector<std::string> needs;
  /// The independent failures of the kernels that it was investigated with. These never grow
  /// either.
  Failures failures;
  /// The id of an earlier finding that may be the same bug, though that could not be shown.
  std::string resembles;
  /// The kernels one step from the shrunk one that pass; and the same problem on other paths and
  /// targets.
  std::vector<ResultRecord> neighbours, elsewhere;
  std::optional<ErrorMap> shrunkMap, originalMap;

  /// False if no neighbour was tried, so that nothing is known of what it needs.
  bool investigated = false;

  /// Such as "fails only with prefetch on, when k=33 is not a multiple of the step 32".
  std::string whatMatters() const;
};

/// Such as "gfx942 mma, gfx950 mma": those of `records` with a verdict that `accepts`.
std::string placesOf(const std::vector<ResultRecord> &records, bool (*accepts)(Verdict));

void to_json(Json &json, const Finding &finding);
void from_json(const Json &json, Finding &finding);

} // namespace tilecheck
