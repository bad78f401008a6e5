// Looking up a name that a user typed.
#pragma once

#include "core/support/Errors.h"

#include <cctype>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace tilecheck {

inline std::string lowerCase(std::string_view name) {
  std::string lower(name);
  for (char &letter : lower)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

/// The entry whose `nameOf` is `name`. Throws InputError, listing the known names, if none is.
template <typename Entry, typename NameOf>
const Entry &entryNamed(std::span<const Entry> entries, std::string_view name,
                        std::string_view what, NameOf nameOf) {
  std::string known;
  for (const Entry &entry : entries) {
    const std::string_view candidate = std::invoke(nameOf, entry);
    if (candidate == name)
      return entry;
    known.append(known.empty() ? "" : ", ").append(candidate);
  }
  throw InputError("there is no " + std::string(what) + " '" + std::string(name) +
                   "'; the choices are " + known);
}

/// `names` is in the order of the enumeration.
template <typename Enum>
Enum enumNamed(std::span<const std::string_view> names, std::string_view name, const char *what) {
  return static_cast<Enum>(&entryNamed(names, name, what, std::identity()) - names.data());
}

} // namespace tilecheck
