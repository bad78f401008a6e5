// The commands, each with its options as plain values. Only Main.cpp knows the flags.
#pragma once

#include "cli/common/ExitCode.h"
#include "fuzz/Campaign.h"

namespace tilecheck::cli {

/// For the commands that run kernels.
struct RunOptions {
  Scope scope;
  WorkerLimits limits;
  int jobs = availableProcessors();
  int shrinkSteps = 500;
  std::string out = "tilecheck-out";
  bool json = false;
  /// "bundle" to write each kernel into `out`, and run none.
  std::string emit;
  /// What the summary must add.
  std::string caveat;
};

ExitCode check(const std::vector<std::string> &inputs, const RunOptions &options);
ExitCode fuzz(const CampaignPlan &plan, const RunOptions &options);
ExitCode explain(const std::string &input, const Scope &scope, bool json);

struct CompileRequest {
  std::string input;
  std::string emit = "asm";
  /// "-" is standard output.
  std::string output = "-";
  /// For `emit` "mlir": the pass to stop after. Empty gives the problem in upstream's dialects.
  std::string afterPass;
};

ExitCode compile(const CompileRequest &request, const Scope &scope);
ExitCode list(const std::string &what, const std::string &subject, bool json);

ExitCode doctor(const std::string &ireeBin, bool json);

ExitCode emulate(const std::string &target, const std::vector<std::string> &command);

struct ReplayRequest {
  std::string folder;
  std::string id;
  bool original = false;
  bool withoutFaults = false;
  std::string ireeBin;
};

ExitCode replay(const ReplayRequest &request, const RunOptions &options);

} // namespace tilecheck::cli
