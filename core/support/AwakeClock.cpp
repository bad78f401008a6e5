#include "core/support/AwakeClock.h"

#include <sys/wait.h>

#include <algorithm>
#include <utility>

namespace tilecheck {

double AwakeClock::read(pid_t child) {
  const auto now = std::chrono::steady_clock::now();
  const std::chrono::duration<double> gap = now - std::exchange(lastReading, now);
  siginfo_t stop{};
  waitid(P_PID, child, &stop, WSTOPPED | WNOHANG | WNOWAIT);
  if (stop.si_pid == 0)
    total += std::min(gap.count(), 2 * secondsBetweenReadings);
  return total;
}

} // namespace tilecheck
