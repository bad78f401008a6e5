// The rows of docs/performance.md. Each measures both of its sides itself, one after the other.
#pragma once

#include "core/support/Stopwatch.h"
#include "fuzz/run/CheckKernel.h"
#include "oracle/Oracle.h"
#include "subjects/Subject.h"

namespace tilecheck::bench {

struct Options {
  std::string ireeBin;
  int64_t cases = 100;
};

void againstIreeCompile(const Options &options);
void emulatorAgainstEigen(const Options &options);
void oracleAgainstEigen(const Options &options);
void scaling(const Options &options);
void kernelsAgainstIree(const Options &options);

/// Of a file under suites/models.
std::vector<Problem> layersOf(const std::string &file);
/// On the path that the built-in compiler would choose, with every workgroup.
Request builtinRequest(const Problem &problem, const std::string &target);
Request ireeRequest(const Problem &problem, const std::string &target, const Options &options);

struct OneRun {
  double seconds;
  uint64_t waveInstructions;
};

/// Compiles in this process, and runs the first trial with every checker. Nothing if it fails.
std::optional<OneRun> runOnce(const Request &request, const Artifacts &artifacts = Artifacts());

/// The shortest of three.
double secondsFor(const std::function<void()> &work);

enum class Goal : uint8_t { None, AtLeast, AtMost };
void printRow(std::string_view what, double value, Goal goal, double limit,
              std::string_view detail);

} // namespace tilecheck::bench
