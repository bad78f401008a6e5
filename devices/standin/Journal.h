// What passes between tilecheck and the stand-in HIP library in another process: a few variables
// one way, and a file of JSON lines the other.
#pragma once

#include "core/result/CheckerEvent.h"

#include <filesystem>

namespace tilecheck::standin {

inline constexpr const char *targetVariable = "TILECHECK_TARGET";
inline constexpr const char *journalVariable = "TILECHECK_JOURNAL";
inline constexpr const char *budgetVariable = "TILECHECK_MAX_WAVE_INSTRUCTIONS";
/// If it is set, no checker stops a kernel, so that its values can be judged too.
inline constexpr const char *uncheckedVariable = "TILECHECK_UNCHECKED";

/// Each call appends one line. With no journal in the environment, events go to standard error.
void journalLaunchBegun();
void journalLaunchEnded(double seconds, uint64_t waveInstructions,
                        const std::vector<std::string> &notes);
void journalEvent(const CheckerEvent &event);
void journalLackingCall(std::string_view what);

struct Journal {
  std::vector<CheckerEvent> events;
  std::vector<std::string> notes, lackingCalls;
  int64_t launchesBegun = 0, launchesEnded = 0;
  uint64_t waveInstructions = 0;
  double secondsInLaunches = 0;

  /// A missing file is an empty journal. A last line that was cut short is left out.
  static Journal read(const std::filesystem::path &file);
};

/// On standard error, as people read it.
void printEvent(const CheckerEvent &event);

} // namespace tilecheck::standin
