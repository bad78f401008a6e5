// tilecheck's own code generator as a kind of subject.
#pragma once

#include "subjects/SubjectKind.h"

namespace tilecheck {

SubjectKind builtinKind();

} // namespace tilecheck
