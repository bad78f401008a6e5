// Commands as text that a user can paste.
#pragma once

#include <string>
#include <vector>

namespace tilecheck {

/// `word` as one argument of a POSIX shell.
std::string shellQuoted(std::string_view word);
std::string shellLine(const std::vector<std::string> &words);

} // namespace tilecheck
