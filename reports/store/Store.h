// A campaign's memory: campaign.db in its folder. Results are only ever added. Counts are kept
// beside them, so that nothing but `forEachResult` takes longer as they grow.
#pragma once

#include "reports/Completeness.h"
#include "reports/OutputFolder.h"
#include "reports/store/Database.h"

namespace tilecheck {

inline constexpr int storeVersion = 1;

/// In the place of a run's number: another folder has seen the finding, and has reported it or not.
inline constexpr int64_t reportedElsewhere = 0;
inline constexpr int64_t unreportedElsewhere = -1;
/// In the place of a case's number: the kernel is that of a finding, and was replayed.
inline constexpr int64_t replayCase = -1;

struct Run {
  /// From 1, in the order in which the folder learnt of them.
  int64_t number = 0;
  /// The same for all shards of a run, wherever they ran.
  std::string uid;
  /// What another command must share with it in order to resume it. Empty if none may.
  std::string key;
  /// UTC, as in 2026-01-31T23:59:00Z.
  std::string started;
  /// "fuzz", "check" or "bundles".
  std::string command;
  std::string subject, version, commit;
  uint64_t seed = 0;
  int64_t shards = 1;
  std::set<int64_t> finishedShards;
  int64_t nextCase = 0;
  double seconds = 0;
  bool allowsUnjudged = false;
  Omissions omissions;

  /// A `check` looks at a few problems, and says nothing of the folder's findings or its last
  /// night.
  bool isCampaign() const { return command != "check"; }
};

/// A result's place in its run.
struct Slot {
  int64_t caseNumber = 0, ordinal = 0;

  auto operator<=>(const Slot &) const = default;
};

/// What one run saw of one finding.
struct Sighting {
  int64_t run = 0;
  bool fails = true;
  /// Kernels of the run's own cases.
  int64_t hits = 0;
};

/// What a person has said of a finding.
struct Decision {
  std::string issue, duplicateOf;
};

class Store {
public:
  enum class Opening : uint8_t { Existing, OrNew };

  /// Throws InputError if there should be a campaign and is none, if it has a later version, or if
  /// the database of its findings is lost.
  Store(const OutputFolder &folder, Opening opening);
  static bool isIn(const OutputFolder &folder);

  /// Until the process ends. Throws InputError, naming the other, if a process has done so already.
  void becomeOnlyWriter() const;

  void write(const std::function<void()> &work) { database.write(work); }
  void read(const std::function<void()> &work) { database.read(work); }
  const OutputFolder &folder() const { return files; }

  std::vector<Run> runs();
  /// Gives it its number. `steering` is the coverage that chooses its cases.
  void addRun(Run &run, const Counts &steering = {});
  void updateRun(const Run &run);
  Counts steeringOf(int64_t run);

  /// Counts it too. Returns false, and does nothing, if the slot is taken.
  bool addResult(int64_t run, Slot slot, const ResultRecord &record);
  /// In order of slot. `finding` is empty unless it is a failure that has been triaged.
  void forEachResult(
      int64_t run,
      const std::function<void(Slot, const std::string &json, const std::string &finding)> &visit);
  Completeness completenessOf(const Run &run);

  void addCoverage(int64_t run, const Counts &cells);
  /// Of all runs, or of one.
  Counts coverage(int64_t run = 0);

  /// The first failure that belongs to no finding yet.
  std::optional<std::pair<Slot, ResultRecord>> nextUntriaged(int64_t run);
  /// The first failure that belongs to `finding`, or else the first slot of all.
  Slot firstHit(int64_t run, const std::string &finding);
  /// Does nothing if it has a finding already.
  void assign(int64_t run, Slot slot, const std::string &finding);

  /// In the order found, each with a replay command for where the folder is now.
  std::vector<Finding> findings();
  /// Also in its folder.
  void saveFinding(const Finding &finding);

  /// Once a run has seen it fail, that stands.
  void addSighting(const std::string &finding, const Sighting &sighting);
  /// Oldest first.
  std::map<std::string, std::vector<Sighting>> sightings();

  void decide(const std::string &finding, const Decision &decision);
  std::map<std::string, Decision> decisions();

private:
  OutputFolder files;
  Database database;
};

std::string currentTime();

} // namespace tilecheck
