#include "reports/store/History.h"

#include "core/problem/Names.h"
#include "reports/Symptom.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace tilecheck {
namespace {

using Sightings = std::map<std::string, std::vector<Sighting>>;

bool failedAsOf(const std::vector<Sighting> &sightings, int64_t run) {
  bool fails = false;
  for (const Sighting &sighting : sightings)
    fails = sighting.run <= run ? sighting.fails : fails;
  return fails;
}

std::vector<Status> statusesOf(const TrackedFinding &tracked, Sightings &all) {
  std::vector<Status> statuses;
  for (const Sighting &sighting : tracked.sightings) {
    Status status = Status::Known;
    if (!sighting.fails)
      status = Status::Fixed;
    // A duplicate that outlives its original was none.
    else if (failedAsOf(all[tracked.decision.duplicateOf], sighting.run))
      status = Status::Duplicate;
    else if (statuses.empty() && sighting.run > 0)
      status = Status::New;
    else if (!statuses.empty() && statuses.back() == Status::Fixed)
      status = Status::Regressed;
    statuses.push_back(status);
  }
  return statuses;
}

} // namespace

std::string_view toString(Status status) {
  return std::array{"new", "regressed", "known", "duplicate", "fixed"}.at(
      static_cast<size_t>(status));
}

std::optional<Status> TrackedFinding::statusIn(int64_t run) const {
  const auto sighting = std::ranges::find(sightings, run, &Sighting::run);
  return sighting == sightings.end() ? std::nullopt
                                     : std::optional(statuses[sighting - sightings.begin()]);
}

int64_t TrackedFinding::hits() const {
  int64_t total = 0;
  for (const Sighting &sighting : sightings)
    total += sighting.hits;
  return total;
}

int64_t CountedRun::failures() const {
  int64_t total = 0;
  for (const auto &[name, number] : counts)
    total +=
        name != "sampled" && name != "harness_failed" && isFinding(verdictNamed(name)) ? number : 0;
  return total;
}

std::string CountedRun::tally() const {
  std::string text = fmt::format("{} pass", count("pass"));
  if (count("sampled") > 0)
    text += fmt::format(" ({} sampled)", count("sampled"));
  for (const auto &[name, number] : counts)
    if (name != "pass" && name != "sampled" && name != "harness_failed")
      text += fmt::format(", {} {}", number, name);
  return text;
}

std::string CountedRun::subject() const {
  return run.subject + (run.version.empty() ? "" : " " + run.version) +
         (run.commit.empty() ? "" : " (commit " + run.commit.substr(0, 12) + ")");
}

int64_t History::count(Status status) const {
  return std::ranges::count(findings, status, &TrackedFinding::status);
}

int64_t History::countIn(int64_t run, Status status) const {
  return std::ranges::count_if(
      findings, [&](const TrackedFinding &each) { return each.statusIn(run) == status; });
}

const TrackedFinding &History::finding(std::string_view id) const {
  return entryNamed<TrackedFinding>(
      findings, id, "finding",
      [](const TrackedFinding &each) -> const std::string & { return each.finding.id; });
}

History readHistory(Store &store) {
  History history;
  store.read([&] {
    for (const Run &run : store.runs())
      history.runs.push_back({run, store.countsOf(run.number)});
    history.coverage = store.coverage();
    Sightings sightings = store.sightings();
    std::map<std::string, Decision> decisions = store.decisions();
    for (const Finding &finding : store.findings()) {
      TrackedFinding &tracked =
          history.findings.emplace_back(finding, decisions[finding.id], sightings.at(finding.id));
      tracked.statuses = statusesOf(tracked, sightings);
    }
  });
  std::ranges::sort(history.findings, {}, [](const TrackedFinding &each) {
    return std::tuple(each.status(), !isWrongCode(each.finding.shrunk), -each.hits(),
                      each.finding.id);
  });
  return history;
}

void to_json(Json &json, const TrackedFinding &tracked) {
  json = tracked.finding;
  // Those are in the finding's own file, and would drown the rest.
  for (const char *bulk : {"conditions", "evidence", "shrunk_map", "original_map"})
    json.erase(bulk);
  json.update({{"status", toString(tracked.status())},
               {"hits", tracked.hits()},
               {"first_run", tracked.sightings.front().run},
               {"last_run", tracked.sightings.back().run}});
  if (!tracked.decision.issue.empty())
    json["issue"] = tracked.decision.issue;
  if (!tracked.decision.duplicateOf.empty())
    json["duplicate_of"] = tracked.decision.duplicateOf;
}

} // namespace tilecheck
