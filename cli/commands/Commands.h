// The commands, each with its options as plain values. Only cli/flags knows the flags.
#pragma once

#include "cli/common/ExitCode.h"
#include "fuzz/campaign/OpenRun.h"
#include "fuzz/campaign/Runner.h"
#include "fuzz/inputs/Inputs.h"

namespace tilecheck::cli {

/// For the commands that run kernels.
struct RunOptions : RunSettings {
  InputOptions reading;
  bool json = false;
  /// "bundle" to write each kernel into `out`, and run none.
  std::string emit;
  LeftOut leftOut;
};

ExitCode check(const std::vector<std::string> &inputs, RunOptions options);
ExitCode fuzz(CampaignPlan plan, RunChoices choices, RunOptions options);
/// Compiles each kernel into a file under the folder `bundles` of `options.out`.
ExitCode writeBundles(const Cases &cases, const RunOptions &options, bool areNamed);
ExitCode explain(const std::string &input, const RunOptions &options);

struct CompileRequest {
  std::string input;
  std::string emit = "asm";
  /// "-" is standard output.
  std::string output = "-";
  /// For `emit` "mlir": the pass to stop after. Empty gives the problem in upstream's dialects.
  std::string afterPass;
};

ExitCode compile(const CompileRequest &request, const RunOptions &options);
ExitCode list(const std::string &what, const std::string &subject, bool json);

ExitCode doctor(const SubjectOptions &options, bool json);

ExitCode emulate(const std::string &target, const std::vector<std::string> &command);

struct ReplayRequest {
  std::string folder;
  std::string id;
  bool original = false;
  bool withoutFaults = false;
  /// Another build than the finding's.
  SubjectOptions build;
  /// A .problems file or a folder, to which the case is added.
  std::string suite;
};

ExitCode replay(const ReplayRequest &request, const RunOptions &options);

struct FindingsRequest {
  std::string folder;
  /// The finding that the other two are said of. An empty value takes one back.
  std::string mark;
  std::optional<std::string> issue, duplicateOf;
};

ExitCode findings(const FindingsRequest &request, bool json);
ExitCode report(const std::string &folder);
/// Of every run, if `run` is 0.
ExitCode results(const std::string &folder, int64_t run);
ExitCode merge(const std::vector<std::string> &sources, const std::string &out, bool json);

struct BisectRequest {
  std::string folder, id;
  std::string repository = ".", good, bad = "HEAD";
  /// A shell command.
  std::string build;
  /// In the work tree: a tilecheck, or what locates another subject's build.
  std::string program;
};

ExitCode bisect(BisectRequest request, bool json);
/// What `git bisect run` calls. Its exit code is git's kind, and not ours.
ExitCode bisectStep(const BisectRequest &request);

struct GateRequest {
  /// None means the regression suite and the witnesses.
  std::vector<std::string> inputs;
  std::optional<int64_t> cases;
  std::string expectations;
  /// The build to compare with, in place of expectations.
  SubjectOptions baseline;
  bool update = false, failsFast = false;
  /// Whether the user named targets or paths.
  bool isNarrowed = false;
};

ExitCode gate(const GateRequest &request, const RunOptions &options);

} // namespace tilecheck::cli
