// The flags that several commands share, and the values that they fill. Each other file here adds
// some commands.
#pragma once

#include "cli/commands/Commands.h"
#include "cli/common/Flags.h"
#include "cli/flags/SubjectFlags.h"

namespace tilecheck::cli {

class CommandLine {
public:
  CommandLine();
  ExitCode run(int argc, char **argv);

  CLI::App &addCommand(const char *name, const char *description, std::function<ExitCode()> action);

  void addJson(CLI::App &command);
  /// Of how inputs are read, and of targets, paths and settings.
  void addChoiceFlags(CLI::App &command, const std::string &defaultTargets);
  void addFaultFlag(CLI::App &command);
  /// All three, and those of the subject, the device and the workers.
  void addKernelFlags(CLI::App &command, const std::string &defaultTargets);
  /// And those of the output folder.
  void addRunFlags(CLI::App &command);

  /// For the commands that take the first path that applies.
  const RunOptions &oneChoice(bool isForSpirv = false);
  const RunOptions &runOptions(Purpose purpose);

  RunOptions options;

private:
  void addCompilerFlags(CLI::App &command);
  void chooseFrontEnd();
  const Scope &scope(Purpose purpose);

  CLI::App app{"Finds wrong GPU code for matmuls and convolutions, with or without a GPU.",
               "tilecheck"};
  std::map<const CLI::App *, std::function<ExitCode()>> actions;
};

/// Seeds stay below 2^53, so that any JSON reader keeps them.
CLI::Option *addSeed(CLI::App &command, uint64_t &seed, const char *help);

void addCheckingCommands(CommandLine &line);
void addTriageCommands(CommandLine &line);
void addInspectingCommands(CommandLine &line);

} // namespace tilecheck::cli
