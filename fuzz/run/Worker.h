// A child process that checks one kernel after another under caps on time and memory. One that dies
// or overruns costs only the kernel in hand, and is replaced for the next.
#pragma once

#include "core/support/AwakeClock.h"
#include "core/support/Process.h"
#include "fuzz/run/Check.h"

#include <sys/types.h>

namespace tilecheck {

/// For each kernel.
struct WorkerLimits {
  double seconds = 600;
  uint64_t memoryBytes = uint64_t{8} << 30;
};

/// Every worker does this. Each trial frees and takes the same large blocks, and fresh pages would
/// cost more than its work.
void keepFreedMemory();

class Worker {
public:
  Worker(Check work, const WorkerLimits &limits) : work(std::move(work)), limits(limits) {}
  Worker(const Worker &) = delete;
  Worker &operator=(const Worker &) = delete;
  ~Worker() { stop(); }

  /// Starts on a kernel, and keeps its files in `artifacts` if that is a folder.
  void begin(const Request &request, const std::filesystem::path &artifacts = {});
  /// The result of the kernel that was begun, once there is one. It does not wait.
  std::optional<CheckResult> poll();
  /// Returns when `poll` may have news from one of `workers`, all of which have begun a kernel.
  static void waitForAny(std::span<Worker *const> workers);

  /// All three steps.
  CheckResult check(const Request &request, const std::filesystem::path &artifacts = {});

private:
  void spawn();
  /// Returns the status that the child ended with.
  ExitStatus stop();
  void send();
  /// Gives nothing if it tries again instead.
  std::optional<CheckResult> giveUp(bool timedOut);

  Check work;
  WorkerLimits limits;
  pid_t child = 0;
  int socket = -1;
  /// A file in memory that holds what the child has printed on the kernel in hand.
  int log = -1;
  std::pair<Request, std::filesystem::path> job;
  bool isSecondTry = false;
  std::string received;
  AwakeClock clock;
  Executing executing = Executing::Harness;
  double switchedAt = 0;
  ResultRecord soFar;
};

} // namespace tilecheck
