// A temporary folder, and programs that run in it without a shell. However this process ends, none
// of their processes or files stays behind. It does not limit what they may do.
#pragma once

#include "core/support/AwakeClock.h"

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <vector>

namespace tilecheck {

using Environment = std::map<std::string, std::string>;

struct ProgramEnd {
  enum class Kind : uint8_t { Exited, Signalled, TimedOut };
  Kind kind = Kind::Exited;
  /// The exit code or the signal.
  int number = 0;
  /// Of the time for all programs.
  double secondsUsed = 0, secondsAllowed = 0;
  /// The start of what it printed, on both streams.
  std::string output;

  bool succeeded() const { return kind == Kind::Exited && number == 0; }
  /// Whether a time-out is its own doing, and not that of what ran before it.
  bool hung(double excusedSeconds = 0) const {
    return kind == Kind::TimedOut && secondsUsed - excusedSeconds > secondsAllowed / 2;
  }
  /// Such as "exit code 1" or "Segmentation fault".
  std::string how() const;
};

class Sandbox {
public:
  /// Its programs may take `seconds` in all.
  explicit Sandbox(double seconds);
  Sandbox(const Sandbox &) = delete;
  Sandbox &operator=(const Sandbox &) = delete;
  ~Sandbox();

  const std::filesystem::path &path() const { return folder; }
  /// `environment` adds to this process's own. Throws HarnessError if the program cannot start,
  /// and DiskFullError if lack of room may have harmed it.
  ProgramEnd run(const std::vector<std::string> &command, Environment environment = {}) const;
  /// Before a program is blamed for a file that is missing or cut short. Throws DiskFullError.
  void checkRoomAfterFailure() const;

private:
  double seconds;
  mutable AwakeClock clock;
  std::filesystem::path folder;
  /// A process that cleans up when the pipe to it closes.
  pid_t janitor = 0;
  int pipeToJanitor = -1;
};

} // namespace tilecheck
