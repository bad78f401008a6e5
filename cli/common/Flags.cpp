#include "cli/common/Flags.h"

#include "core/support/Errors.h"
#include "core/support/Terminal.h"

namespace tilecheck::cli {

double parseDuration(const char *flag, const std::string &text) {
  static const std::map<std::string_view, double> units{
      {"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"h", 3600}};
  std::string_view rest = text;
  const std::optional<double> number = takeNumber<double>(rest);
  if (!number || !(*number > 0) || !units.contains(rest))
    throw InputError(fmt::format("{}: '{}' is not a duration such as 90s, 20m or 8h", flag, text));
  return *number * units.at(rest);
}

void addLimitFlags(CLI::App &command, WorkerLimits &limits) {
  command
      .add_option_function<std::string>(
          "--timeout",
          [&](const std::string &text) { limits.seconds = parseDuration("--timeout", text); },
          "Time for each kernel (default 10m)")
      ->type_name("DURATION");
  command.add_option("--memory", limits.memoryBytes, "Memory for each worker (default 8GiB)")
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/false).description(""))
      ->check(CLI::Range(uint64_t{256} << 20, uint64_t{1} << 50).description(""))
      ->type_name("SIZE");
}

CLI::Option *addJobsFlag(CLI::App &command, int &jobs, const char *help) {
  return command.add_option("-j,--jobs", jobs, help)->check(CLI::Range(1, 1024).description(""));
}

std::optional<ExitCode> parse(CLI::App &app, int argc, char **argv) {
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError &error) {
    if (error.get_exit_code() == 0)
      return static_cast<ExitCode>(app.exit(error));
    printLine(stderr, "{}", error.what());
    printLine(stderr, "Run with --help for more information.");
    return ExitCode::BadInput;
  }
  return std::nullopt;
}

int exitCodeOf(const char *program, const std::function<ExitCode()> &body) {
  auto fail = [&](ExitCode code, const char *message) {
    printLine(stderr, "{}: {}", program, message);
    return static_cast<int>(code);
  };
  try {
    const ExitCode code = body();
    if (std::fflush(stdout) != 0 || std::ferror(stdout))
      return fail(ExitCode::NotChecked, "cannot write to standard output");
    return static_cast<int>(code);
  } catch (const InputError &error) {
    return fail(ExitCode::BadInput, error.what());
  } catch (const std::bad_alloc &) {
    return fail(ExitCode::NotChecked, "out of memory");
  } catch (const std::exception &error) {
    return fail(ExitCode::NotChecked, error.what());
  }
}

} // namespace tilecheck::cli
