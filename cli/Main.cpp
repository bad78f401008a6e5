// The flags of every command, and the exit code of every error.
#include "cli/Commands.h"
#include "cli/common/Flags.h"
#include "core/config/Paths.h"
#include "core/problem/Errors.h"
#include "fuzz/external/CommandSubject.h"
#include "fuzz/external/IreeTools.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <charconv>

#include <random>

namespace tilecheck::cli {
namespace {

void parseShard(const std::string &text, CampaignPlan &plan) {
  std::string_view rest = text;
  plan.shard = takeNumber<int32_t>(rest).value_or(-1);
  const bool hasSlash = rest.starts_with('/');
  rest.remove_prefix(hasSlash);
  plan.shards = takeNumber<int32_t>(rest).value_or(0);
  if (!hasSlash || !rest.empty() || plan.shard < 0 || plan.shard >= plan.shards)
    throw InputError(fmt::format("--shard: '{}' is not I/N, with I from 0 to N - 1", text));
}

void dropRepeats(std::vector<std::string> &names) {
  std::set<std::string> seen;
  std::erase_if(names, [&](const std::string &name) { return !seen.insert(name).second; });
}

class CommandLine {
public:
  CommandLine() {
    app.set_version_flag("--version", "tilecheck " TILECHECK_VERSION);
    app.require_subcommand(0, 1);
    addCheck();
    addFuzz();
    addExplain();
    addCompile();
    addReplay();
    addEmulate();
    addList();
    addDoctor();
  }

  ExitCode run(int argc, char **argv) {
    if (const std::optional<ExitCode> code = parse(app, argc, argv))
      return *code;
    if (app.get_subcommands().empty()) {
      fmt::print(stderr, "{}", app.help());
      return ExitCode::BadInput;
    }
    return actions.at(app.get_subcommands().front())();
  }

private:
  CLI::App &addCommand(const char *name, const char *description,
                       std::function<ExitCode()> action) {
    CLI::App *command = app.add_subcommand(name, description);
    actions[command] = std::move(action);
    return *command;
  }

  static CLI::Option *addNames(CLI::App &command, const char *flag, std::vector<std::string> &names,
                               const std::string &help) {
    return command.add_option(flag, names, help)->delimiter(',')->allow_extra_args(false);
  }

  void addJson(CLI::App &command) {
    command.add_flag("--json", options.json, "Print one JSON object a line");
  }

  void addChoiceFlags(CLI::App &command, const std::string &defaultTargets) {
    addNames(command, "--target", options.scope.targets,
             "Targets, with commas between (default " + defaultTargets + ")");
    addNames(command, "--path", options.scope.paths,
             "Config paths, with commas between (default all)");
    addNames(command, "--set", options.scope.common.settings,
             "A config choice, such as prefetch=true; see docs/configs.md")
        ->type_name("KEY=VALUE");
    command.add_option(
        "--vulkan-limits", options.scope.common.vulkanLimits,
        "For the target vulkan: another device's, as tilecheck-run --describe prints them");
  }

  void addFaultFlag(CLI::App &command) {
    addNames(command, "--fault", options.scope.common.faults, "Plant a fault in the compiler");
  }

  static void addIreeFolderFlag(CLI::App &command, std::string &folder, const char *help) {
    command
        .add_option_function<std::string>(
            "--iree-bin", [&folder](const std::string &text) { folder = iree::findFolder(text); },
            help)
        ->type_name("DIR");
  }

  void addSubjectFlags(CLI::App &command) {
    Request &common = options.scope.common;
    command
        .add_option("--subject", common.subject,
                    "The compiler under test: builtin, iree or command")
        ->capture_default_str();
    addIreeFolderFlag(command, common.ireeBin,
                      "The folder of iree-compile and iree-run-module (default from the PATH)");
    command
        .add_option("--iree-flag", common.ireeFlags,
                    "A flag for iree-compile, as in --iree-flag=--iree-opt-level=O2")
        ->allow_extra_args(false);
    command.add_option_function<std::string>(
        "--command", [&common](const std::string &text) { common.command = parseCommand(text); },
        "The program of --subject command, with any first arguments");
  }

  void addRunFlags(CLI::App &command) {
    addChoiceFlags(command, "every AMD architecture, and for fuzz the Vulkan targets too");
    addFaultFlag(command);
    addSubjectFlags(command);
    command.add_option("--device", options.scope.common.device,
                       "What runs the kernels: emulator, hip or vulkan (default by the target)");
    command.add_option("--emit", options.emit, "Write bundles for tilecheck-run, and run nothing")
        ->check(CLI::IsMember({"bundle"}));
    command.add_flag("--full", options.scope.common.full,
                     "Run every workgroup, even of problems past the work budget");
    command.add_option("--out", options.out, "The folder for findings and results")
        ->capture_default_str();
    addJobsFlag(command, options.jobs, "Worker processes (default one for each core)");
    command
        .add_option("--shrink-steps", options.shrinkSteps,
                    "Kernels to try in shrinking each finding")
        ->check(CLI::Range(0, 1000000).description(""))
        ->capture_default_str();
    addLimitFlags(command, options.limits);
    addJson(command);
  }

  /// Seeds stay below 2^53, so that any JSON reader keeps them.
  static void addSeed(CLI::App &command, uint64_t &seed, const char *help) {
    command
        .add_option_function<std::string>(
            "--seed",
            [&seed](const std::string &text) {
              std::string_view rest = text;
              seed = takeNumber<uint64_t>(rest).value_or(~uint64_t{0});
              if (!rest.empty() || seed > uint64_t{1} << 53)
                throw InputError(
                    fmt::format("--seed: '{}' is not a whole number from 0 to 2^53", text));
            },
            help)
        ->type_name("N");
  }

  const Scope &scope(Purpose purpose) {
    Scope &scope = options.scope;
    for (auto *names : {&scope.targets, &scope.paths, &scope.common.faults})
      dropRepeats(*names);
    if (const std::string leftOut = completeScope(scope, purpose); !leftOut.empty())
      options.caveat = "the Vulkan targets were left out: " + leftOut;
    scope.validate(options.limits.seconds);
    if (purpose == Purpose::Campaign)
      checkDevices(scope);
    return scope;
  }

  /// For the commands that take the first path that applies.
  const Scope &oneChoice() {
    Scope &given = options.scope;
    auto isForVulkan = [](const std::string &path) {
      return backendOf(pathNamed(path)) == Backend::Spirv;
    };
    if (given.targets.empty())
      given.targets = {compileRequest.emit == "spirv" ||
                               std::ranges::any_of(given.paths, isForVulkan)
                           ? "vulkan"
                           : "gfx942"};
    if (given.paths.empty())
      for (Path path : preferredPaths(optionsFrom(given.common.settings)))
        given.paths.emplace_back(toString(path));
    return scope(Purpose::Compiling);
  }

  const RunOptions &runOptions(Purpose purpose) {
    Request &common = options.scope.common;
    if (common.subject == "iree")
      common.ireeBin = iree::findFolder(common.ireeBin);
    options.scope.isForGpus = !options.emit.empty();
    scope(options.emit.empty() ? purpose : Purpose::Compiling);
    return options;
  }

  void addCheck() {
    CLI::App &command = addCommand("check", "Check problems on every path that applies",
                                   [&] { return check(inputs, runOptions(Purpose::Checking)); });
    command.add_option("INPUT", inputs, "A .mlir or .problems file, a folder, or a problem's text")
        ->required();
    addSeed(command, options.scope.common.seed, "The seed of the input data (default 0)");
    addRunFlags(command);
  }

  void addFuzz() {
    CLI::App &command = addCommand("fuzz", "Run a campaign of random problems", [&] {
      if (!plan.cases && !plan.seconds)
        plan.seconds = 60;
      options.scope.common.seed = plan.seed;
      return fuzz(plan, runOptions(Purpose::Campaign));
    });
    command
        .add_option_function<std::string>(
            "--time",
            [&](const std::string &text) { plan.seconds = parseDuration("--time", text); },
            "How long to start new problems for (default 60s, unless --cases is given)")
        ->type_name("DURATION");
    command
        .add_option_function<int64_t>(
            "--cases", [&](int64_t cases) { plan.cases = cases; }, "How many problems to try")
        ->check(CLI::Range(int64_t{1}, int64_t{1} << 53).description(""));
    command
        .add_option_function<std::string>(
            "--shard", [&](const std::string &text) { parseShard(text, plan); },
            "Take every Nth case, from case I")
        ->type_name("I/N");
    command.add_flag("!--no-explore", plan.explores,
                     "Try only the config that each path chooses, on unsteered problems");
    addSeed(command, plan.seed, "The seed of the problems and their data (default random)");
    addRunFlags(command);
  }

  void addExplain() {
    CLI::App &command =
        addCommand("explain", "Show the config chosen, and why other paths declined",
                   [&] { return explain(argument, oneChoice(), options.json); });
    command
        .add_option("INPUT", argument, "A .mlir or .problems file, a folder, or a problem's text")
        ->required();
    addChoiceFlags(command, "gfx942");
    addJson(command);
  }

  void addCompile() {
    CLI::App &command = addCommand("compile", "Compile one problem on the first path that applies",
                                   [&] { return compile(compileRequest, oneChoice()); });
    command
        .add_option("INPUT", compileRequest.input, "A file with one problem, or a problem's text")
        ->required();
    command.add_option("--emit", compileRequest.emit, "What to write")
        ->check(CLI::IsMember({"mlir", "llvm", "asm", "hsaco", "spirv", "bundle"}))
        ->capture_default_str();
    command.add_option("--after", compileRequest.afterPass,
                       "With --emit mlir: the IR after this pass, or after 'import'");
    command.add_option("-o,--output", compileRequest.output,
                       "The file to write (default standard output)");
    addChoiceFlags(command, "gfx942");
    addFaultFlag(command);
  }

  void addReplay() {
    CLI::App &command =
        addCommand("replay", "Run a finding again", [&] { return replay(replayRequest, options); });
    command.add_option("DIR", replayRequest.folder, "The run's --out folder")->required();
    command.add_option("ID", replayRequest.id, "The finding")->required();
    command.add_flag("--original", replayRequest.original,
                     "The problem as it was before shrinking");
    command.add_flag("--no-faults", replayRequest.withoutFaults,
                     "Leave out the faults that were planted");
    addIreeFolderFlag(command, replayRequest.ireeBin,
                      "Another IREE than the one that it was found in");
    addLimitFlags(command, options.limits);
    addJson(command);
  }

  void addEmulate() {
    CLI::App &command =
        addCommand("emulate", "Run a HIP program on the emulator, with every checker",
                   [&] { return emulate(argument, inputs); });
    command.add_option("--target", argument, "The GPU that it sees")->required();
    command.add_option("PROGRAM", inputs, "The program and its arguments, after --")->required();
  }

  void addList() {
    CLI::App &command = addCommand("list", "List targets, paths, intrinsics or faults", [&] {
      return list(argument, options.scope.common.subject, options.json);
    });
    command.add_option("WHAT", argument)
        ->check(CLI::IsMember({"targets", "paths", "intrinsics", "faults"}))
        ->required();
    command.add_option("--subject", options.scope.common.subject, "Whose paths to list")
        ->capture_default_str();
    addJson(command);
  }

  void addDoctor() {
    CLI::App &command =
        addCommand("doctor", "Show what works on this machine, and how to mend the rest",
                   [&] { return doctor(options.scope.common.ireeBin, options.json); });
    addIreeFolderFlag(command, options.scope.common.ireeBin,
                      "The folder of iree-compile and iree-run-module (default from the PATH)");
    addJson(command);
  }

  CLI::App app{"Finds wrong GPU code for matmuls and convolutions, with or without a GPU.",
               "tilecheck"};
  std::map<const CLI::App *, std::function<ExitCode()>> actions;
  RunOptions options;
  std::vector<std::string> inputs;
  /// The one argument of `explain` or `list`, or the target of `emulate`.
  std::string argument;
  CampaignPlan plan{.seed = std::random_device()()};
  CompileRequest compileRequest;
  ReplayRequest replayRequest;
};

} // namespace
} // namespace tilecheck::cli

int main(int argc, char **argv) {
  return tilecheck::cli::exitCodeOf("tilecheck",
                                    [&] { return tilecheck::cli::CommandLine().run(argc, argv); });
}
