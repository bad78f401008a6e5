// Finding other programs, and running them on this process's own terminal, with no shell and no
// time limit. For a compiler under test there is Sandbox.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace tilecheck {

/// Where a program's standard output goes.
enum class Output : uint8_t { Inherited, ToStandardError, Captured };

struct Spawned {
  /// As a shell would give it.
  int exitCode = 0;
  std::string output;
};

/// Throws InputError if there is no such program.
Spawned spawn(const std::vector<std::string> &command, Output output);

/// The absolute path of a program, which is looked for on the PATH unless it has a slash. Empty if
/// there is none.
std::filesystem::path findProgram(const std::string &name);

/// A word of a command that will run in a sandbox. If it is a relative path, or a flag whose value
/// is one, that is made absolute. Unless `isKnownPath`, only what exists is taken for a path.
std::string withAbsolutePath(const std::string &word, bool isKnownPath = false);

} // namespace tilecheck
