#include "cli/Spawn.h"

#include "core/problem/Errors.h"
#include "reports/Files.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace tilecheck::cli {

Spawned spawn(std::vector<std::string> command, Output output) {
  std::vector<char *> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), [](std::string &word) { return word.data(); });
  const int captured = memfd_create("output", MFD_CLOEXEC);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output != Output::Inherited)
    posix_spawn_file_actions_adddup2(
        &actions, output == Output::Captured ? captured : STDERR_FILENO, STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  if (error == 0)
    waitpid(child, &status, 0);
  const std::string printed = readFile(fmt::format("/proc/self/fd/{}", captured));
  close(captured);
  if (error != 0)
    throw InputError(fmt::format("{}: cannot run it: {}", command[0], std::strerror(error)));
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), printed};
}

} // namespace tilecheck::cli
