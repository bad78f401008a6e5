#include "reports/Shell.h"

#include <algorithm>

namespace tilecheck {

std::string shellQuoted(std::string_view word) {
  auto isSafe = [](unsigned char c) {
    return std::isalnum(c) || c == '/' || c == '.' || c == '_' || c == '-' || c == '=' || c == '@';
  };
  if (!word.empty() && std::ranges::all_of(word, isSafe))
    return std::string(word);
  std::string quoted = "'";
  for (char c : word)
    quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

std::string shellLine(const std::vector<std::string> &words) {
  std::string line;
  for (const std::string &word : words)
    line += (line.empty() ? "" : " ") + shellQuoted(word);
  return line;
}

} // namespace tilecheck
