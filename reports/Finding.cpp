#include "reports/Finding.h"

#include "reports/Hash.h"
#include "reports/Symptom.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tilecheck {

namespace {

Conditions weighing(const Finding &finding, Weight weight) {
  Conditions names;
  for (const Condition &condition : finding.conditions)
    if (condition.weight == weight)
      names.insert(condition.name);
  return names;
}

/// The telling conditions that some nearest pass lacks.
Conditions tellingNeeds(const Finding &finding) {
  Conditions needs = weighing(finding, Weight::Telling);
  std::erase_if(needs, [&](const std::string &name) {
    return std::ranges::none_of(finding.evidence.escapes,
                                [&](const Conditions &escape) { return escape.contains(name); });
  });
  return needs;
}

bool shareAny(const Conditions &a, const Conditions &b) {
  return std::ranges::find_first_of(a, b) != a.end();
}

} // namespace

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
  return neighbours.empty() ? "fails even on the plainest kernel that was tried"
                            : "no known condition sets it apart from its passing neighbours";
}

bool Finding::explains(const ResultRecord &failure, const Conditions &met) const {
  return symptoms.contains(symptomOf(failure)) &&
         (speaksForItself(failure) || evidence.covers(met));
}

bool Finding::isSameBugAs(const Finding &other) const {
  if (groupOf(shrunk) != groupOf(other.shrunk))
    return false;
  if (speaksForItself(shrunk))
    return true;
  if (!investigated || !other.investigated)
    return shareAny(symptoms, other.symptoms) && evidence.agreesWith(other.evidence);
  const Conditions needs = tellingNeeds(*this);
  const Conditions otherNeeds = tellingNeeds(other);
  if (shareAny(needs, otherNeeds))
    return true;
  // A checker says so much more than a wrong value does, that only telling needs keep two apart.
  if (!shrunk.checker.empty() && shrunk.checker == other.shrunk.checker)
    return std::ranges::includes(other.evidence.common, needs) ||
           std::ranges::includes(evidence.common, otherNeeds);
  Conditions incidental = weighing(*this, Weight::Incidental);
  incidental.merge(weighing(other, Weight::Incidental));
  const bool bothNeedSomething = !evidence.escapes.empty() && !other.evidence.escapes.empty();
  return (shareAny(symptoms, other.symptoms) || bothNeedSomething) &&
         evidence.agreesWith(other.evidence, incidental);
}

void Finding::absorb(const Finding &other) {
  symptoms.insert(other.symptoms.begin(), other.symptoms.end());
  // A message may come of several kernels that have nothing in common.
  if (investigated == other.investigated &&
      (!speaksForItself(shrunk) || evidence.agreesWith(other.evidence)))
    evidence.join(other.evidence);
}

std::string idFor(const Finding &finding) {
  const ResultRecord &shrunk = finding.shrunk;
  // Only what would keep it apart from another, so that any of its kernels gives the same id.
  std::vector<std::string> needs = finding.necessary();
  const Conditions telling = weighing(finding, Weight::Telling);
  const Conditions incidental = weighing(finding, Weight::Incidental);
  const bool onlyTelling =
      finding.investigated && (!shrunk.checker.empty() || !tellingNeeds(finding).empty());
  std::erase_if(needs, [&](const std::string &name) {
    return speaksForItself(shrunk) || incidental.contains(name) ||
           (onlyTelling && !telling.contains(name));
  });
  return fmt::format(
      "{}-{:08x}", toString(shrunk.verdict),
      stableHash(fmt::format("{}\n{}\n", fmt::join(needs, " "), symptomOf(shrunk))) >> 32);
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
          {"evidence",
           {{"symptoms", finding.symptoms},
            {"common", finding.evidence.common},
            {"escapes", finding.evidence.escapes}}},
          {"conditions", Json::object()}};
  for (const Condition &condition : finding.conditions)
    json["conditions"][condition.name] = {{"phrase", condition.phrase},
                                          {"weight", condition.weight}};
  if (finding.shrunkMap)
    json["shrunk_map"] = *finding.shrunkMap;
  if (finding.originalMap)
    json["original_map"] = *finding.originalMap;
}

void from_json(const Json &json, Finding &finding) {
  checkRecordVersion(json);
  const Json &evidence = json.at("evidence");
  finding = {.id = json.at("id"),
             .original = json.at("original"),
             .shrunk = json.at("shrunk"),
             .minimal = json.at("minimal"),
             .replay = json.at("replay"),
             .reproduced = json.at("reproduced"),
             .evidence = {evidence.at("common"), evidence.at("escapes")},
             .symptoms = evidence.at("symptoms"),
             .neighbours = json.at("passing_neighbours"),
             .elsewhere = json.at("elsewhere"),
             .investigated = json.at("investigated")};
  for (const auto &[name, condition] : json.at("conditions").items())
    finding.conditions.push_back({name, condition.at("phrase"), condition.at("weight")});
  if (json.contains("shrunk_map"))
    finding.shrunkMap = json["shrunk_map"].get<ErrorMap>();
  if (json.contains("original_map"))
    finding.originalMap = json["original_map"].get<ErrorMap>();
}

} // namespace tilecheck
