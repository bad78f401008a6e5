// Scores the harness on every planted fault. Each finished campaign writes a result file and is
// skipped while that file exists, so an interrupted run can resume.
#include "bench/scorecard/Slips.h"
#include "bench/scorecard/Table.h"
#include "core/problem/ProblemText.h"
#include "core/support/Errors.h"
#include "core/support/Files.h"
#include "core/support/Process.h"
#include "fuzz/inputs/Inputs.h"
#include "fuzz/run/WorkerPool.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <fstream>

namespace tilecheck::scorecard {
namespace {

namespace fs = std::filesystem;

struct Options {
  std::string out = "scorecard";
  std::vector<std::string> faults;
  int firstSeed = 201, seeds = 10;
  int jobs = availableProcessors();
  std::string shapes = TILECHECK_SOURCE_DIR "/suites/faults/fixed-shapes.problems";
  std::string witnesses;
  /// If set, the slips are scored instead of the faults.
  std::string ireeBin;
};

struct Job {
  fs::path file;
  std::function<Json()> work;
};

void runUnfinished(std::span<const Job> jobs, int parallel) {
  int running = 0;
  bool failed = false;
  for (const Job &job : jobs) {
    if (fs::exists(job.file))
      continue;
    for (; running >= parallel; --running)
      failed |= !waitForChild(anyChild).succeeded();
    fmt::print(stderr, "{} of {}: {}\n", &job - jobs.data() + 1, jobs.size(),
               job.file.stem().string());
    startChild([&] {
      const fs::path partial = job.file.string() + ".partial";
      writeFile(partial, toJsonText(job.work(), 2) + '\n');
      fs::rename(partial, job.file);
      return 0;
    });
    ++running;
  }
  for (; running > 0; --running)
    failed |= !waitForChild(anyChild).succeeded();
  if (failed)
    throw HarnessError("some campaigns did not end; the same command tries those again");
}

std::vector<Row> emptyRows(const std::vector<std::string> &wanted) {
  for (const std::string &name : wanted)
    faultNamed(name);
  std::vector<Row> rows;
  for (const Fault &fault : faults())
    for (const bool usesVerifier : {true, false})
      if ((wanted.empty() || std::ranges::count(wanted, fault.name)) &&
          (usesVerifier || fault.rewriteConfig))
        rows.push_back({{&fault, usesVerifier}});
  return rows;
}

/// Returns a hash of this executable and the fixed shapes. The hash names the results folder, so
/// that results from another build are never reused.
std::string buildHash(const Options &options) {
  std::ifstream program("/proc/self/exe", std::ios::binary);
  std::string contents(std::istreambuf_iterator<char>(program), {});
  for (const SourcedProblem &each : readInputs({options.shapes}))
    contents += toString(each.problem);
  return fmt::format("{:016x}", std::hash<std::string>()(contents));
}

int score(const Options &options) {
  const OutputFolder folder(fs::path(options.out) / buildHash(options));
  fs::create_directories(folder.path());
  auto fileOf = [&](const Row &row, auto part) {
    return folder.path() / fmt::format("{}.{}.json", row.tested.name(), part);
  };
  std::vector<Row> rows = emptyRows(options.faults);
  std::vector<Job> jobs;
  for (int seed = options.firstSeed; seed < options.firstSeed + options.seeds; ++seed)
    for (const Row &row : rows)
      jobs.push_back({fileOf(row, seed), [&, seed] {
                        // Two campaigns may make a finding of the same name at once, so each has
                        // its own folder.
                        const OutputFolder own(fileOf(row, seed).replace_extension());
                        return Json(hunt(row.tested, seed, own));
                      }});
  for (const Row &row : rows)
    jobs.push_back({fileOf(row, "shapes"), [&] {
                      return Json{{"kind", "shapes"},
                                  {"version", recordVersion},
                                  {"caught", fixedShapesCatch(row.tested, options.shapes)}};
                    }});
  runUnfinished(jobs, options.jobs);

  for (Row &row : rows) {
    for (int seed = options.firstSeed; seed < options.firstSeed + options.seeds; ++seed)
      row.hunts.push_back(Json::parse(readFile(fileOf(row, seed))));
    row.fixedShapesCatch = Json::parse(readFile(fileOf(row, "shapes"))).at("caught");
  }
  if (!options.witnesses.empty())
    writeFile(options.witnesses, witnessesOf(rows));
  return printTable(rows) ? 0 : 1;
}

int scoreSlips(const Options &options) {
  const fs::path folder = fs::path(options.out) / buildHash(options);
  fs::create_directories(folder);
  const std::string ireeBin = fs::absolute(options.ireeBin);
  std::vector<Job> jobs;
  for (const Slip &slip : slips())
    for (int seed = options.firstSeed; seed < options.firstSeed + options.seeds; ++seed)
      jobs.push_back({folder / fmt::format("{}.{}.json", slip.name, seed),
                      [&, seed] { return huntSlip(slip, seed, ireeBin); }});
  runUnfinished(jobs, options.jobs);
  std::map<std::string_view, std::vector<Json>> hunts;
  for (size_t job = 0; job < jobs.size(); ++job)
    hunts[slips()[job / options.seeds].name].push_back(Json::parse(readFile(jobs[job].file)));
  return printSlipTable(hunts) ? 0 : 1;
}

int run(int argc, char **argv) {
  Options options;
  CLI::App app("Scores blind campaigns, and two usual methods, on the planted faults.");
  app.add_option("--out", options.out, "The folder to resume in")->capture_default_str();
  app.add_option("--fault", options.faults, "Faults, with commas between (default all)")
      ->delimiter(',');
  app.add_option("--seeds", options.seeds, "Campaigns for each fault")
      ->check(CLI::Range(1, 1000))
      ->capture_default_str();
  app.add_option("--first-seed", options.firstSeed, "The seed of the first campaign")
      ->check(CLI::Range(0, 1000000))
      ->capture_default_str();
  app.add_option("-j,--jobs", options.jobs, "Campaigns at once")->check(CLI::Range(1, 1024));
  app.add_option("--shapes", options.shapes, "The fixed list of problems");
  app.add_option("--witnesses", options.witnesses, "A file for the smallest finding of each fault");
  app.add_option("--slips", options.ireeBin,
                 "Score the slips in programs instead, with the IREE in this folder")
      ->excludes("--fault", "--witnesses");
  CLI11_PARSE(app, argc, argv);
  return options.ireeBin.empty() ? score(options) : scoreSlips(options);
}

} // namespace
} // namespace tilecheck::scorecard

int main(int argc, char **argv) {
  try {
    return tilecheck::scorecard::run(argc, argv);
  } catch (const std::exception &error) {
    std::fprintf(stderr, "tilecheck-scorecard: %s\n", error.what());
    return 2;
  }
}
