// Which build of a subject a run tested.
#pragma once

#include "core/result/ResultRecord.h"

namespace tilecheck {

struct SubjectBuild {
  /// Either is empty if the subject does not say.
  std::string version, commit;
  /// A hash of its programs, and of tilecheck's, which makes the cases.
  std::string binaries;
};

/// `request` must be one that `makeSubject` accepts.
SubjectBuild buildOf(const Request &request, double seconds);

} // namespace tilecheck
