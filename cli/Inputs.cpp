#include "cli/Inputs.h"

#include "cli/InputData.h"
#include "core/config/ConfigOptions.h"
#include "core/formats/benchdnn/BenchdnnFormat.h"
#include "core/formats/miopen/MiopenFormat.h"
#include "core/formats/mlir/MlirFormat.h"
#include "core/formats/onnx/OnnxFormat.h"
#include "core/formats/text/ProblemFile.h"
#include "core/formats/text/TextInput.h"
#include "core/problem/Errors.h"
#include "core/problem/ProblemText.h"
#include "fuzz/external/IreeLowering.h"
#include "reports/Files.h"
#include "reports/Hash.h"

#include <fmt/format.h>

#include <set>
#include <utility>

namespace tilecheck::cli {
namespace {

namespace fs = std::filesystem;

constexpr double secondsForIree = 120;

class Inputs {
public:
  explicit Inputs(const InputOptions &options) : options(options) {}

  void read(const std::string &input) {
    const int64_t before = entries;
    // A typed entry can be too long to be a file's name, which is no error.
    std::error_code ignored;
    if (fs::is_directory(input, ignored))
      readFolder(input);
    else if (fs::exists(input, ignored))
      readFile(input, /*isNamed=*/true);
    else
      readTyped(input);
    if (entries == before)
      throw InputError(fmt::format("{}: it holds no problems", printable(input)));
  }

  std::vector<SourcedProblem> problems;
  int64_t entries = 0;
  bool hasUsedIree = false;

private:
  void add(SourcedProblem each, int64_t count = 1) {
    entries += count;
    // To another compiler, two functions differ even if they mean the same; and so they
    // do in what they make of data.
    const uint64_t file = each.file || !options.dataFiles.empty() ? stableHash(each.source) : 0;
    if (seen.insert(fmt::format("{} {} {}", toString(each.problem), fmt::join(each.settings, " "),
                                file))
            .second)
      problems.push_back(std::move(each));
  }

  void add(const Reading &reading) {
    for (const SkippedEntry &skipped : reading.skipped)
      fmt::print(stderr, "skipped {}{}: {}\n", toString(skipped.place),
                 skipped.count > 1 ? fmt::format(" and {} more", skipped.count - 1) : "",
                 skipped.cause);
    for (const ReadProblem &each : reading.problems)
      add({each.problem, toString(each.place)}, each.count);
  }

  void readListed(const ListedProblem &each, const std::string &file) {
    try {
      optionsFrom(each.settings);
    } catch (const InputError &error) {
      throw InputError(fmt::format("{}:{}: {}", file, each.line, error.what()));
    }
    add({.problem = each.problem,
         .source = toString(Place{file, each.line, each.label}),
         .settings = each.settings},
        each.count);
  }

  void readFunctions(const std::string &text, const std::string &file) {
    const MlirOptions reading{
        [&](const std::string &foreign) {
          hasUsedIree = true;
          return iree::lowerToLinalg(options.ireeBin, foreign, secondsForIree);
        },
        [](const std::string &cause) { fmt::print(stderr, "skipped {}\n", cause); }};
    for (MlirProblem &each : readMlir(text, file, reading)) {
      SourcedProblem sourced{each.problem,
                             toString(Place{file, each.line, each.function}),
                             {"", each.function, each.arguments},
                             options.keepsFunctions ? each.text : nullptr};
      if (options.keepsFunctions && !each.text)
        sourced.source += " (written anew, since it cannot be called as it stands)";
      if (sourced.file || !options.dataFiles.empty())
        sourced.data = std::move(each.constants);
      add(std::move(sourced));
    }
  }

  void readText(Format format, const std::string &text, const std::string &file) {
    if (format == Format::Miopen || format == Format::Benchdnn) {
      add(format == Format::Miopen ? readMiopen(text, file, {options.batch})
                                   : readBenchdnn(text, file, {options.batch}));
      return;
    }
    if (options.batch)
      throw InputError(fmt::format("--batch: {} does not say which loop is a batch",
                                   file.empty() ? "a problem's text" : file));
    if (format == Format::Mlir) {
      readFunctions(text, file);
    } else if (!file.empty()) {
      for (const ListedProblem &each : readProblemFile(text, file))
        readListed(each, file);
    } else {
      readOneProblem(text);
    }
  }

  void readOneProblem(const std::string &text) try {
    add({parseProblem(text)});
  } catch (const InputError &error) {
    throw InputError(fmt::format("the problem {:?}: {}", text.substr(0, 200), error.what()));
  }

  void readTyped(const std::string &text) {
    std::optional<Format> format = options.format ? options.format : formatOfText(text);
    if (!format && text.find('=') != std::string::npos)
      format = Format::Problems;
    if (!format || format == Format::Onnx || formatOfEnding(text))
      throw InputError(fmt::format("{}: there is no such file or folder", text));
    readText(*format, text, "");
  }

  void readFile(const std::string &file, bool isNamed) {
    std::optional<Format> format = options.format ? options.format : formatOfEnding(file);
    if (format == Format::Onnx) {
      add(readOnnxFile(file, {options.batch}));
      return;
    }
    const std::string text = tilecheck::readFile(file);
    format = format ? format : formatOfText(text);
    if (format) {
      readText(*format, text, file);
    } else if (isNamed) {
      checkedText(text, file);
      throw InputError(fmt::format(
          "{}: neither its ending nor its text shows a format; --format names one", file));
    }
  }

  /// Its prose and licences are passed over, and so are files of no known ending that are too long.
  void readFolder(const fs::path &folder) {
    std::set<fs::path> files;
    for (const fs::directory_entry &entry : fs::recursive_directory_iterator(folder))
      if (const fs::path &file = entry.path();
          entry.is_regular_file() && file.extension() != ".md" &&
          (formatOfEnding(file.string()) || std::cmp_less_equal(entry.file_size(), maxTextBytes)))
        files.insert(file);
    for (const fs::path &file : files)
      readFile(file, /*isNamed=*/false);
  }

  const InputOptions &options;
  std::set<std::string> seen;
};

} // namespace

std::vector<SourcedProblem> readInputs(const std::vector<std::string> &inputs,
                                       const InputOptions &options) {
  Inputs read(options);
  for (const std::string &input : inputs)
    read.read(input);
  if (options.ireeMustRead && !read.hasUsedIree)
    throw InputError("--iree-bin goes with --subject iree, or with files that only IREE reads");
  if (!options.dataFiles.empty())
    return withData(read.problems, options.dataFiles);
  if (read.entries > std::ssize(read.problems))
    fmt::print(stderr, "{} entries are {} distinct problems\n", read.entries, read.problems.size());
  return std::move(read.problems);
}

} // namespace tilecheck::cli
