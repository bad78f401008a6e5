#include "reports/Finding.h"

#include "reports/Hash.h"
#include "reports/Symptom.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tilecheck {

std::vector<std::string> Finding::necessary() const {
  std::vector<std::string> names;
  names.reserve(conditions.size());
  for (const Condition &condition : conditions)
    names.push_back(condition.name);
  return evidence.necessary(names);
}

std::string Finding::whatMatters() const {
  if (!investigated)
    return "not known, since no neighbour was tried";
  std::vector<std::string> phrases;
  for (const std::string &name : necessary())
    phrases.push_back(std::ranges::find(conditions, name, &Condition::name)->phrase);
  if (!phrases.empty())
    return fmt::format("fails only {}", fmt::join(phrases, ", "));
  return neighbours.empty() ? "fails even on the plainest kernel that was tried" : "no known condition sets it apart from its passing neighbours";
}

bool Finding::explains(const ResultRecord &failure, const Conditions &met) const {
  return symptoms.contains(symptomOf(failure)) && (speaksForItself(failure) || evidence.covers(met));
}

bool Finding::absorb(const Finding &other) {
  if (groupOf(shrunk) != groupOf(other.shrunk))
    return false;
  const bool sharesSymptom = std::ranges::any_of(other.symptoms, [&](const std::string &each) { return symptoms.contains(each); });
  // Only a need in common ties two symptoms to one cause.
  const bool mayJoin = sharesSymptom || (investigated && other.investigated && !evidence.escapes.empty() && !other.evidence.escapes.empty());
  if (!(mayJoin && evidence.absorb(other.evidence)) && !speaksForItself(shrunk))
    return false;
  symptoms.insert(other.symptoms.begin(), other.symptoms.end());
  return true;
}

std::string idFor(const Finding &finding) {
  const ResultRecord &shrunk = finding.shrunk;
  const std::string needs = speaksForItself(shrunk) ? "" : fmt::format("{}", fmt::join(finding.necessary(), " "));
  return fmt::format("{}-{:08x}", toString(shrunk.verdict), stableHash(symptomOf(shrunk) + '\n' + needs + '\n') >> 32);
}

std::string placesOf(const std::vector<ResultRecord> &records, bool (*accepts)(Verdict)) {
  std::vector<std::string> places;
  for (const ResultRecord &record : records)
    if (accepts(record.verdict))
      places.push_back(record.request.target + ' ' + record.request.path);
  return fmt::format("{}", fmt::join(places, ", "));
}

void to_json(Json &json, const Finding &finding) {
  json = {{"kind", "finding"},
          {"version", recordVersion},
          {"id", finding.id},
          {"verdict", toString(finding.shrunk.verdict)},
          {"problem", finding.shrunk.request.problem},
          {"replay", finding.replay},
          {"what_matters", finding.whatMatters()},
          {"necessary", finding.necessary()},
          {"minimal", finding.minimal},
          {"reproduced", finding.reproduced},
          {"investigated", finding.investigated},
          {"shrunk", finding.shrunk},
          {"original", finding.original},
          {"passing_neighbours", finding.neighbours},
          {"elsewhere", finding.elsewhere},
          {"evidence", {{"symptoms", finding.symptoms}, {"common", finding.evidence.common}, {"escapes", finding.evidence.escapes}}},
          {"conditions", Json::object()}};
  for (const Condition &condition : finding.conditions)
    json["conditions"][condition.name] = condition.phrase;
  if (finding.shrunkMap)
    json["shrunk_map"] = *finding.shrunkMap;
  if (finding.originalMap)
    json["original_map"] = *finding.originalMap;
}

void from_json(const Json &json, Finding &finding) {
  checkRecordVersion(json);
  const Json &evidence = json.at("evidence");
  finding = {.id = json.at("id"), .original = json.at("original"), .shrunk = json.at("shrunk"), .minimal = json.at("minimal"),
             .replay = json.at("replay"), .reproduced = json.at("reproduced"),
             .evidence = {evidence.at("common"), evidence.at("escapes")}, .symptoms = evidence.at("symptoms"),
             .neighbours = json.at("passing_neighbours"), .elsewhere = json.at("elsewhere"), .investigated = json.at("investigated")};
  for (const auto &[name, phrase] : json.at("conditions").items())
    finding.conditions.push_back({name, phrase});
  if (json.contains("shrunk_map"))
    finding.shrunkMap = json["shrunk_map"].get<ErrorMap>();
  if (json.contains("original_map"))
    finding.originalMap = json["original_map"].get<ErrorMap>();
}

} // namespace tilecheck
