// What was asked of one kernel and what became of it. Names stand for everything, so that a record
// can be stored, sent to a worker and run again.
#pragma once

#include "core/problem/GivenFunction.h"
#include "core/result/Outcome.h"

#include <map>
#include <variant>
#include <vector>

namespace tilecheck {

/// Of every JSON object that tilecheck prints or stores.
inline constexpr int recordVersion = 1;

/// The value of a flag that only one kind of subject has.
using SubjectOption = std::variant<std::string, std::vector<std::string>>;
/// By the name of the JSON field, which is the subject's own name or starts with that and `_`.
using SubjectOptions = std::map<std::string, SubjectOption, std::less<>>;

struct Request {
  /// In the text form.
  std::string problem;
  /// The kind of compiler under test.
  std::string subject = "builtin";
  std::string device = "emulator";
  std::string target;
  /// For the target "vulkan": the text of its limits.
  std::string vulkanLimits;
  std::string path;
  /// Each is KEY=VALUE.
  std::vector<std::string> settings;
  std::vector<std::string> faults;
  /// Whether every workgroup runs, however large the problem is.
  bool full = false;
  /// Whether the kernel is only to be compiled.
  bool compileOnly = false;
  /// Only shrinking asks for these: the trials end at the first that fails, or after those of a
  /// kind.
  bool stopsAtFailure = false;
  std::string lastTrial;
  /// Whether the user named the device, so that work done anywhere else is not what they asked for.
  bool requiresDevice = false;
  /// The seed of the input data.
  uint64_t seed = 0;
  /// Where the problem came from: a file and a line, or a case of a campaign.
  std::string source;

  SubjectOptions subjectOptions;
  /// What the user says that the subject need not keep: names of `allowanceNames`.
  std::vector<std::string> allowances;
  GivenFunction function;
  /// The user's data, for one more trial. Constants of `function` are in every trial.
  std::vector<GivenInput> data;
  /// Values of `ResultRecord::code` that other paths have given, and that need not run again.
  std::vector<std::string> knownCode;
  /// The file that holds the kernel, if it is compiled on one machine and run on another.
  std::string bundle;

  /// Takes the compiler of another request of the same subject: its build, flags and faults.
  void useCompilerOf(const Request &other) {
    subjectOptions = other.subjectOptions;
    faults = other.faults;
    allowances = other.allowances;
  }

  bool operator==(const Request &) const = default;
};

struct ResultRecord {
  Request request;
  /// Empty if the path declined.
  std::string config;
  Outcome outcome;
  /// No trial ran every workgroup, and only what the others wrote was judged.
  bool sampled = false;
  /// Runs that left workgroups out; and if all did, the share of them that ran in any.
  int sampledRuns = 0;
  double workgroupShare = 0;
  /// Another program did the work, and none of it on the device.
  bool bypassedDevice = false;
  /// What is odd about the kernel, but not wrong.
  std::vector<std::string> notes;
  /// The device's checkers and the kinds of trial that were run.
  std::vector<std::string> checks;
  /// The GPU and its driver, unless it ran on the emulator.
  std::string deviceName;
  double termsCovered = 1;
  /// For AMD code of the built-in compiler, the most that any launch takes: "vgprs", "sgprs",
  /// "spills" and "shared_bytes". For SPIR-V, only the last.
  std::map<std::string, int64_t> resources;
  /// In the first run.
  uint64_t waveInstructions = 0;

  /// For other subjects than the built-in one: its version, a hash of what it compiled the problem
  /// to, and the earlier path that gave the same.
  std::string subjectVersion, code, duplicateOf;

  /// Adds what happened after the first failure: another, or an obstacle to judging the rest.
  void addLaterEvent(const CheckerEvent &event, const std::string &trial = "");

  bool operator==(const ResultRecord &) const = default;
};

void to_json(Json &json, const GivenInput &input);
void from_json(const Json &json, GivenInput &input);
void to_json(Json &json, const GivenFunction &function);
void from_json(const Json &json, GivenFunction &function);

/// docs/commands.md lists the fields. Reading throws nlohmann's exceptions, or InputError.
void to_json(Json &json, const ResultRecord &record);
void from_json(const Json &json, ResultRecord &record);

/// Throws InputError unless the object's `version` is one that this tilecheck reads.
void checkRecordVersion(const Json &json);

} // namespace tilecheck
