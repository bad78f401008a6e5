// Counts of verdicts.
#pragma once

#include "core/result/ResultRecord.h"

#include <map>
#include <string>

namespace tilecheck {

class Tally {
public:
  void add(const ResultRecord &record) {
    ++counts[record.verdict];
    if (record.verdict == Verdict::Pass || isFinding(record.verdict))
      if (record.request.device == "emulator" || !record.deviceName.empty())
        ++byDevice[record.deviceName];
    harnessBroke |= record.harnessFailed;
    sampledPasses += record.sampled && record.verdict == Verdict::Pass;
  }

  bool harnessFailed() const { return harnessBroke; }

  int64_t count(Verdict verdict) const { return counts.contains(verdict) ? counts.at(verdict) : 0; }
  /// Every verdict that blames the subject.
  int64_t failures() const;
  /// Passes and failures: neither what was declined nor what could not be judged.
  int64_t judged() const { return count(Verdict::Pass) + failures(); }

  /// Such as "40 pass (3 sampled), 2 mismatch, 19 declined".
  std::string toString() const;
  /// Where kernels were judged, such as " on the emulator". Empty if nowhere.
  std::string devices() const;

private:
  std::map<Verdict, int64_t> counts;
  /// The emulator has the empty name.
  std::map<std::string, int64_t> byDevice;
  int64_t sampledPasses = 0;
  bool harnessBroke = false;
};

} // namespace tilecheck
