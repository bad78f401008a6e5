// The flags that the kinds of subject bring.
#pragma once

#include "subjects/SubjectKind.h"

#include <CLI/CLI.hpp>

namespace tilecheck::cli {

enum class SubjectFlags : uint8_t {
  All,
  /// The one of each kind that says where its build is.
  Builds,
  /// The same, of the kinds that can lower their own dialects to linalg.
  FrontEnds,
  /// The same as `--baseline-NAME`, of the kinds whose builds the gate can compare.
  Baselines,
};

void addSubjectFlags(CLI::App &command, SubjectFlags which, SubjectOptions &options);

} // namespace tilecheck::cli
