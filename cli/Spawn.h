// Other programs, on this process's own terminal, with no shell and no time limit.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tilecheck::cli {

/// Where a program's standard output goes.
enum class Output : uint8_t { Inherited, ToStandardError, Captured };

struct Spawned {
  /// As a shell would give it.
  int exitCode = 0;
  std::string output;
};

/// Throws InputError if it cannot start.
Spawned spawn(std::vector<std::string> command, Output output);

} // namespace tilecheck::cli
