// `.problems` files: one problem a line, in the text form. Blank lines are skipped, `#` starts a
// comment, and a comment after a problem is its label. Config settings for that problem alone may
// stand between the two, after a semicolon.
#pragma once

#include "core/problem/Problem.h"

#include <string_view>

namespace tilecheck {

struct ListedProblem {
  Problem problem;
  int line = 0;
  /// Empty if the line has no comment.
  std::string label;
  /// Each is one word.
  std::vector<std::string> settings;
  /// This is the first of so many lines that differ only in their labels.
  int64_t count = 1;
};

/// The problems in file order; none for a file of comments. Throws InputError, as
/// "FILE:LINE: cause", at the first line that is not a valid problem, or is past a limit.
std::vector<ListedProblem> readProblemFile(std::string_view text, std::string_view fileName);

} // namespace tilecheck
