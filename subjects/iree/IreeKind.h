// An unmodified iree-compile and iree-run-module as a kind of subject.
#pragma once

#include "subjects/SubjectKind.h"

namespace tilecheck {

SubjectKind ireeKind();

} // namespace tilecheck
