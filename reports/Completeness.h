// How much of what a run was asked to do it has judged, and why not the rest. This value alone
// decides whether a run with no finding is green: its exit code, its summary, JUnit and Markdown.
#pragma once

#include "core/result/ResultRecord.h"

#include <map>

namespace tilecheck {

using Counts = std::map<std::string, int64_t>;

/// What must be judged for a run to be complete.
enum class Demand : uint8_t {
  /// All that the user named.
  Everything,
  /// The same, but for one random kernel in a hundred.
  Campaign,
  /// Anything at all, as --allow-unjudged asks.
  Anything,
};

/// What the user named that no kernel stands for.
struct Omissions {
  /// Matmuls and convolutions that no Problem describes.
  int64_t skipped = 0;
  /// Functions written for IREE, which the subject got without IREE's configs or dialects.
  int64_t strippedFunctions = 0;
  /// Problems that every target and path declined.
  int64_t declinedProblems = 0;
};

struct Completeness {
  Demand demand = Demand::Everything;
  /// Kernels by verdict, and under other names by cause and by device. They are stored as they are.
  Counts counts;
  Omissions omissions;
  int64_t shards = 1, finishedShards = 1;
  /// Kernels that needed no verdict: a baseline has the same code, or they were only to be bundled.
  int64_t excused = 0;

  void add(const ResultRecord &record);

  int64_t count(Verdict verdict) const;
  /// Every verdict that blames the subject.
  int64_t failures() const;
  /// Passes and failures.
  int64_t judged() const { return count(Verdict::Pass) + failures(); }
  bool harnessFailed() const;

  /// What keeps the run from being complete, a phrase each.
  std::vector<std::string> gaps() const;
  bool isComplete() const { return gaps().empty(); }
  /// The gaps on one line.
  std::string describeGaps() const;
  /// Such as "40 pass (3 sampled), 2 mismatch, 19 declined".
  std::string tally() const;
  /// Where kernels were judged, such as " on the emulator". Empty if nowhere.
  std::string devices() const;
};

/// Such as "1 kernel" or "2 kernels".
std::string counted(int64_t count, std::string_view noun);

} // namespace tilecheck
