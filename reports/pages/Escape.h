// Text that must stay text.
#pragma once

#include <string>

namespace tilecheck {

/// For HTML or XML, in an element or a quoted attribute. Characters that XML forbids become U+FFFD.
std::string escapeMarkup(std::string_view text);
/// As one line of code, which may stand in a table's cell.
std::string markdownCode(std::string_view text);

} // namespace tilecheck
