// Parent and child exchange one JSON object per line. The parent sends a job. The child sends any
// number of updates on whose code is running, and then the result.
#include "fuzz/run/Worker.h"

#include "core/support/Errors.h"
#include "core/support/Files.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstring>
#include <fstream>
#include <iostream>

namespace tilecheck {
namespace {

int checked(int result, const char *action) {
  if (result < 0)
    throw HarnessError(fmt::format("cannot {}: {}", action, std::strerror(errno)));
  return result;
}

/// Send errors are ignored: a dead peer is detected when its reply is read.
void sendLine(int socket, const Json &message) {
  const std::string line = toJsonText(message) + '\n';
  send(socket, line.data(), line.size(), MSG_NOSIGNAL);
}

constexpr std::array timeFields{&StageTimes::mlir, &StageTimes::llvm,   &StageTimes::link,
                                &StageTimes::load, &StageTimes::oracle, &StageTimes::run};

/// The fraction of the time limit that external programs get. The worker then stops a hung program
/// before the parent stops the worker, and can say which program hung.
constexpr double programTimeFraction = 0.9;

/// A worker that has grown by more than this after a kernel gives its free memory back. If that is
/// not enough, because a compiler or a driver leaks, a new worker takes its place.
constexpr uint64_t maxBytesBetweenKernels = 320 << 20;

/// Records that a check was cut short. A failure that a trial has already found is kept.
void recordInterruption(ResultRecord &record, const CheckerEvent &event, Stage stage) {
  if (isFinding(record.outcome.verdict) && event.cause != Cause::DiskFull)
    record.addLaterEvent(event);
  else
    record.outcome = outcomeOf(event, stage);
}

/// Converts the exception that is being handled into an event. Call only from a catch block.
CheckerEvent eventOfException(const WorkerLimits &limits) try {
  throw;
} catch (const std::bad_alloc &) {
  return unsupported(Cause::MemoryLimit,
                     fmt::format("it needs more than the {} MiB that a worker may use (--memory)",
                                 limits.memoryBytes >> 20));
} catch (const std::exception &error) {
  const auto *system = dynamic_cast<const std::system_error *>(&error);
  if (dynamic_cast<const DiskFullError *>(&error) || (system && isDiskFull(system->code().value())))
    return unsupported(Cause::DiskFull, error.what());
  return unsupported(Cause::HarnessFailure, fmt::format("the harness failed: {}", error.what()));
}

Json runJob(const Check &work, const Json &job, const WorkerLimits &limits, int socket) {
  ResultRecord soFar = job.at("record");
  const Request request = soFar.request;
  const std::vector<uint8_t> folder = job.at("artifacts");
  CheckResult result;
  try {
    result = work(request, {Artifacts(std::string(folder.begin(), folder.end())),
                            [&](Executing executing, const ResultRecord &record) {
                              soFar = record;
                              sendLine(socket, {{"record", record}, {"executing", executing}});
                            },
                            limits.seconds * programTimeFraction});
  } catch (const std::exception &) {
    recordInterruption(soFar, eventOfException(limits), soFar.outcome.stage);
    result = {soFar};
  }
  Json reply{{"record", result.record}};
  for (auto field : timeFields)
    reply["times"].push_back(result.times.*field);
  return reply;
}

/// Returns this process's resident memory, without the files that it maps.
uint64_t privateResidentBytes() {
  uint64_t pages = 0;
  uint64_t resident = 0;
  uint64_t ofFiles = 0;
  std::ifstream("/proc/self/statm") >> pages >> resident >> ofFiles;
  return (resident - ofFiles) * getpagesize();
}

void serve(const Check &work, int socket, int log, const WorkerLimits &limits) {
  dup2(socket, STDIN_FILENO);
  dup2(log, STDOUT_FILENO);
  dup2(log, STDERR_FILENO);
  keepFreedMemory();
  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  // AddressSanitizer's shadow memory alone would exceed any memory limit.
#if !__has_feature(address_sanitizer)
  const rlimit memory{limits.memoryBytes, limits.memoryBytes};
  setrlimit(RLIMIT_DATA, &memory);
#endif
  const uint64_t ceiling = privateResidentBytes() + maxBytesBetweenKernels;
  for (std::string line; std::getline(std::cin, line);) {
    Json reply = runJob(work, Json::parse(line), limits, socket);
    if (privateResidentBytes() > ceiling)
      malloc_trim(0);
    reply["holds_too_much"] = privateResidentBytes() > ceiling;
    sendLine(socket, reply);
  }
}

std::string startOfLog(int log) {
  std::string text(2000, '\0');
  text.resize(std::max<ssize_t>(pread(log, text.data(), text.size(), 0), 0));
  text.erase(text.find_last_not_of(" \n") + 1);
  return text;
}

} // namespace

void keepFreedMemory() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
}

void Worker::spawn() {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "connect to a worker");
  log = checked(memfd_create("tilecheck-worker", MFD_CLOEXEC), "make a worker's log");
  fcntl(log, F_SETFL, O_APPEND);
  child = startChild([&] {
    close(ends[0]);
    serve(work, ends[1], log, limits);
    return 0;
  });
  close(ends[1]);
  socket = ends[0];
}

ExitStatus Worker::stop() {
  if (child == 0)
    return {};
  kill(child, SIGKILL);
  const ExitStatus status = waitForChild(std::exchange(child, 0));
  close(socket);
  close(log);
  received.clear();
  return status;
}

void Worker::begin(const Request &request, const std::filesystem::path &artifacts) {
  job = {request, artifacts};
  isSecondTry = false;
  send();
}

void Worker::send() {
  if (child == 0)
    spawn();
  checked(ftruncate(log, 0), "clear a worker's log");
  executing = Executing::Harness;
  soFar = {.request = job.first};
  clock = {};
  // A path goes as bytes, since it need not be UTF-8.
  const std::string &folder = job.second.native();
  sendLine(socket,
           {{"record", soFar}, {"artifacts", std::vector<uint8_t>(folder.begin(), folder.end())}});
}

std::optional<CheckResult> Worker::handleDeathOrTimeout(bool timedOut) {
  const std::string printed = startOfLog(log);
  const ExitStatus status = stop();
  // A compiler does not raise these signals. They come from a user, a scheduler or the OOM killer.
  const bool killed =
      !timedOut && status.wasSignalled &&
      std::ranges::count(std::array{SIGKILL, SIGTERM, SIGINT, SIGHUP}, status.number) > 0;
  // Retry once. This process may be killed next, and should not record a false result first.
  if (killed && !std::exchange(isSecondTry, true)) {
    send();
    return std::nullopt;
  }
  const char *who = std::array{"the harness", "the compiler",
                               "the kernel or its driver"}[static_cast<size_t>(executing)];
  CheckerEvent event =
      timedOut
          ? CheckerEvent{Verdict::Timeout, fmt::format("{} had not finished after {} s (--timeout)",
                                                       who, limits.seconds)}
          : crashEvent(who, "died", status.describe(), printed);
  // The emulator stops an endless kernel by its instruction budget. A real device counts no
  // instructions, so a timeout is blamed on the kernel if one run took over half the limit.
  const bool isBlamed =
      !killed && (executing == Executing::Compiler ||
                  (executing == Executing::Kernel &&
                   (!timedOut || clock.seconds() - switchedAt > limits.seconds / 2)));
  if (!isBlamed)
    event = unsupported(timedOut ? Cause::TimeLimit : Cause::HarnessFailure, event.message);
  recordInterruption(soFar, event,
                     executing == Executing::Kernel ? Stage::Run : soFar.outcome.stage);
  return CheckResult{soFar};
}

CheckResult Worker::abandon(const CheckerEvent &why) {
  stop();
  recordInterruption(soFar, why, soFar.outcome.stage);
  return {soFar};
}

std::optional<CheckResult> Worker::poll() {
  std::array<char, 1 << 14> piece{};
  ssize_t size = 0;
  while ((size = recv(socket, piece.data(), piece.size(), MSG_DONTWAIT)) > 0)
    received.append(piece.data(), size);
  const bool hasDied = size == 0 || errno == ECONNRESET;
  clock.read(child);

  for (size_t end = 0; (end = received.find('\n')) != std::string::npos;) {
    const Json message = Json::parse(received.substr(0, end));
    received.erase(0, end + 1);
    soFar = message.at("record");
    if (message.contains("executing")) {
      executing = message["executing"];
      switchedAt = clock.seconds();
      continue;
    }
    if (soFar.outcome.cause == Cause::DiskFull)
      throw DiskFullError(soFar.outcome.message);
    CheckResult result{soFar};
    for (size_t field = 0; field < timeFields.size(); ++field)
      result.times.*timeFields[field] = message.at("times").at(field);
    // A GPU driver may be unusable after a fault, so start a new child for the next kernel.
    const bool mayHaveFaulted = !isEmulated(soFar.request) &&
                                soFar.outcome.verdict != Verdict::Pass && !soFar.checks.empty();
    if (mayHaveFaulted || message.at("holds_too_much"))
      stop();
    return result;
  }
  if (hasDied || clock.seconds() >= limits.seconds)
    return handleDeathOrTimeout(/*timedOut=*/!hasDied);
  return std::nullopt;
}

void Worker::waitForAny(std::span<Worker *const> workers) {
  std::vector<pollfd> sockets;
  double seconds = AwakeClock::secondsBetweenReadings;
  for (const Worker *worker : workers) {
    sockets.push_back({worker->socket, POLLIN});
    seconds = std::clamp(worker->limits.seconds - worker->clock.seconds(), 0.001, seconds);
  }
  ::poll(sockets.data(), sockets.size(), static_cast<int>(std::ceil(seconds * 1000)));
}

CheckResult Worker::check(const Request &request, const std::filesystem::path &artifacts) {
  begin(request, artifacts);
  while (true) {
    waitForAny(std::array{this});
    if (std::optional<CheckResult> result = poll())
      return *result;
  }
}

} // namespace tilecheck
