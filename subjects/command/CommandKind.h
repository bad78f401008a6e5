// Any program as a kind of subject. docs/subjects.md gives what it is handed and what it must
// write.
#pragma once

#include "subjects/SubjectKind.h"

namespace tilecheck {

SubjectKind commandKind();

} // namespace tilecheck
