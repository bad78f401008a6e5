// Where the running program is. What it needs of its own lies beside its folder, both in a build
// and once installed.
#pragma once

#include <filesystem>

namespace tilecheck {

/// The program's path, even after a build has put another file there.
inline std::filesystem::path ownProgram() {
  constexpr std::string_view replaced = " (deleted)";
  std::string path = std::filesystem::read_symlink("/proc/self/exe");
  if (path.ends_with(replaced))
    path.resize(path.size() - replaced.size());
  return path;
}

/// The folder that holds `bin`, `lib` and `share`.
inline std::filesystem::path ownPrefix() { return ownProgram().parent_path().parent_path(); }

} // namespace tilecheck
