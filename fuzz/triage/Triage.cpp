#include "fuzz/triage/Triage.h"

#include "fuzz/running/Trials.h"
#include "fuzz/triage/Conditions.h"
#include "fuzz/triage/Investigation.h"
#include "fuzz/triage/Tiles.h"
#include "reports/Files.h"
#include "reports/Symptom.h"

#include <nlohmann/json.hpp>

namespace tilecheck {
namespace {

namespace fs = std::filesystem;

/// Every 64th, 256th, 1,024th and so on is shrunk all the same, in case a second bug hides there.
bool isSpotCheck(uint64_t hits) {
  return hits >= 64 && std::has_single_bit(hits) && std::countr_zero(hits) % 2 == 0;
}

/// A race that only shows as two runs that differ may well not show in one replay.
constexpr int replaysOfLuck = 20;

/// A description goes on, after the model, with the driver. A new driver may be the fix.
bool ranOnSameModel(const ResultRecord &replay, const ResultRecord &failure) {
  auto modelOf = [](const std::string &name) { return name.substr(0, name.find_first_of(",(")); };
  return failure.deviceName.empty() || modelOf(replay.deviceName) == modelOf(failure.deviceName);
}

std::optional<ErrorMap> takeMap(const fs::path &folder, const ResultRecord &record) {
  if (!fs::exists(folder / mapFileName))
    return std::nullopt;
  ErrorMap map = Json::parse(readFile(folder / mapFileName));
  fs::remove(folder / mapFileName);
  for (const TiledLoop &loop : tiledLoopsOf(record))
    for (MapAxis *axis : {&map.rows, &map.columns})
      if (loop.members.front() == axis->loop)
        std::tie(axis->workgroupTile, axis->intrinsicTile) =
            std::pair(loop.tile, loop.unit > 1 ? loop.unit : 0);
  return map;
}

} // namespace

std::optional<bool> Triage::stillFails(const Finding &finding, const Request &subject) {
  bool hasPassed = false;
  for (Request request : {finding.shrunk.request, finding.original.request}) {
    request.faults = subject.faults;
    request.ireeBin = subject.ireeBin;
    request.ireeFlags = subject.ireeFlags;
    request.command = subject.command;
    ResultRecord record = worker.check(request).record;
    for (int more = finding.shrunk.checker == "repeat" ? replaysOfLuck : 0;
         more > 0 && record.verdict == Verdict::Pass; --more)
      record = worker.check(request).record;
    if (isFinding(record.verdict) && groupOf(record) == groupOf(finding.shrunk))
      return true;
    // Another failure may stand in front of this one.
    if (record.verdict != Verdict::Pass && record.verdict != Verdict::Declined)
      return std::nullopt;
    hasPassed |= record.verdict == Verdict::Pass && ranOnSameModel(record, finding.shrunk);
  }
  return hasPassed && finding.reproduced ? std::optional(false) : std::nullopt;
}

Triage::Known *Triage::explanationOf(const ResultRecord &failure) {
  const Conditions met = namesOf(conditionsOf(failure));
  const auto found = std::ranges::find_if(known, [&](const Known &each) {
    return !each.isFixed && each.finding.explains(failure, met);
  });
  return found == known.end() ? nullptr : &*found;
}

const Finding *Triage::recognise(const ResultRecord &failure) {
  Known *match = explanationOf(failure);
  if (!match || (isSpotCheck(++match->hits) && maxShrinkSteps > 0 && !speaksForItself(failure)))
    return nullptr;
  return &match->finding;
}

const Finding &Triage::investigate(const ResultRecord &failure) {
  const bool isExplained = explanationOf(failure) != nullptr;
  Finding found = tilecheck::investigate(
      failure, {[&](const Request &request) { return worker.check(request).record; },
                [&](const ResultRecord &other) { return !isExplained && explanationOf(other); },
                maxShrinkSteps});
  found.id = idFor(found);
  auto same = std::ranges::find(known, found.id, [](const Known &each) { return each.finding.id; });
  // Those that are open come first, lest a new case of one be taken for the return of another.
  for (bool isFixed : {false, true})
    if (same == known.end())
      same = std::ranges::find_if(known, [&](const Known &each) {
        return each.isFixed == isFixed && each.finding.isSameBugAs(found);
      });
  Known &home = same == known.end() ? known.emplace_back(found, /*isFixed=*/true) : *same;
  home.hits += !isExplained;
  if (!std::exchange(home.isFixed, false)) {
    home.finding.absorb(found);
    return home.finding;
  }
  found.id = home.finding.id;
  found.absorb(home.finding);
  leaveFiles(found);
  return home.finding = found;
}

void Triage::leaveFiles(Finding &finding) {
  const fs::path files = folder.folderOf(finding.id);
  const std::string symptom = symptomOf(finding.shrunk);
  finding.replay = folder.replayCommand(finding.id);
  // Of the first kernel only the map is kept. Its files go first, and the shrunk one's stay.
  if (finding.original.request.problem != finding.shrunk.request.problem &&
      isWrongCode(finding.original) && !finding.original.sampled) {
    const fs::path scratch = files / "original";
    finding.originalMap = takeMap(scratch, worker.check(finding.original.request, scratch).record);
    fs::remove_all(scratch);
  }
  fs::remove_all(files / "ir");
  const ResultRecord again = worker.check(finding.shrunk.request, files).record;
  finding.reproduced = isFinding(again.verdict) && symptomOf(again) == symptom;
  finding.minimal &= finding.reproduced;
  finding.shrunkMap = takeMap(files, again);
}

} // namespace tilecheck
