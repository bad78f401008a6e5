#include "reports/pages/Escape.h"

#include <fmt/core.h>

namespace tilecheck {

std::string escapeMarkup(std::string_view text) {
  std::string escaped;
  for (; !text.empty(); text.remove_prefix(1)) {
    const auto byte = static_cast<unsigned char>(text.front());
    const bool isNonCharacter = text.starts_with("\uFFFE") || text.starts_with("\uFFFF");
    if (isNonCharacter)
      text.remove_prefix(2);
    if (isNonCharacter || (byte < ' ' && byte != '\n' && byte != '\t'))
      escaped += "\uFFFD";
    else if (std::string_view("<>&\"'").find(text.front()) != std::string_view::npos)
      escaped += fmt::format("&#{};", int{byte});
    else
      escaped += text.front();
  }
  return escaped;
}

std::string markdownCode(std::string_view text) {
  std::string line;
  std::string fence = "`";
  for (char c : text) {
    // A table ends a cell at a bar even inside code, unless it is escaped.
    if (c == '|')
      line += line.ends_with('\\') ? " \\" : "\\";
    line += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    if (line.ends_with(fence))
      fence += '`';
  }
  return fmt::format("{0} {1} {0}", fence, line);
}

} // namespace tilecheck
