// What a store says of its runs and findings, ready to be shown.
#pragma once

#include "reports/store/Store.h"

namespace tilecheck {

/// In the order in which they need a person.
enum class Status : uint8_t { New, Regressed, Known, Duplicate, Fixed };

std::string_view toString(Status status);

inline bool needsAttention(Status status) { return status <= Status::Regressed; }

struct TrackedFinding {
  Finding finding;
  Decision decision;
  /// Never empty.
  std::vector<Sighting> sightings;
  /// As of each of those.
  std::vector<Status> statuses;

  Status status() const { return statuses.back(); }
  /// Nothing if that run did not see it.
  std::optional<Status> statusIn(int64_t run) const;
  int64_t hits() const;
};

struct CountedRun {
  Run run;
  Counts counts;

  int64_t count(const std::string &name) const {
    return counts.contains(name) ? counts.at(name) : 0;
  }
  int64_t failures() const;
  int64_t judged() const { return count("pass") + failures(); }
  /// Such as "40 pass (3 sampled), 2 mismatch".
  std::string tally() const;
  /// Such as "iree 3.14.0 (commit 1a2b3c4)".
  std::string subject() const;
};

struct History {
  std::vector<CountedRun> runs;
  /// By status, then wrong code before failures to compile, then by hits.
  std::vector<TrackedFinding> findings;
  Counts coverage;

  int64_t count(Status status) const;
  int64_t countIn(int64_t run, Status status) const;
  /// Throws InputError, listing the choices, if there is none.
  const TrackedFinding &finding(std::string_view id) const;
};

History readHistory(Store &store);

/// The finding's own object, with its status, hits and decision.
void to_json(Json &json, const TrackedFinding &tracked);

} // namespace tilecheck
