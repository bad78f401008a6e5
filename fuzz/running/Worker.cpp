// Parent and child exchange one JSON object a line: a job one way, and the other way any number of
// changes of stage and then the outcome.
#include "fuzz/running/Worker.h"

#include "core/problem/Errors.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstring>
#include <iostream>

namespace tilecheck {
namespace {

int checked(int result, const char *action) {
  if (result < 0)
    throw HarnessError(fmt::format("cannot {}: {}", action, std::strerror(errno)));
  return result;
}

/// A peer that has died is noticed when its reply is due.
void sendLine(int socket, const Json &message) {
  const std::string line = toJsonText(message) + '\n';
  send(socket, line.data(), line.size(), MSG_NOSIGNAL);
}

constexpr std::array timeFields{&StageTimes::mlir, &StageTimes::llvm,   &StageTimes::link,
                                &StageTimes::load, &StageTimes::oracle, &StageTimes::run};

/// A program that hangs is then stopped by its worker, which knows whose it is.
constexpr double shareForPrograms = 0.9;

Json runJob(const Check &work, const Json &job, const WorkerLimits &limits, int socket) {
  ResultRecord soFar = job.at("record");
  const Request request = soFar.request;
  const std::vector<uint8_t> folder = job.at("artifacts");
  CheckOutcome outcome;
  try {
    outcome = work(request, {Artifacts(std::string(folder.begin(), folder.end())),
                             [&](Stage stage, const ResultRecord &record) {
                               soFar = record;
                               sendLine(socket, {{"record", record}, {"stage", stage}});
                             },
                             limits.seconds * shareForPrograms});
  } catch (const std::bad_alloc &) {
    soFar.reason = fmt::format("it needs more than the {} MiB that a worker may use (--memory)",
                               limits.memoryBytes >> 20);
    outcome = {soFar};
  } catch (const std::exception &error) {
    soFar.reason = fmt::format("the harness failed: {}", error.what());
    soFar.harnessFailed = true;
    outcome = {soFar};
  }
  Json reply{{"record", outcome.record}};
  for (auto field : timeFields)
    reply["times"].push_back(outcome.times.*field);
  return reply;
}

[[noreturn]] void serve(const Check &work, int socket, int log, const WorkerLimits &limits) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(socket, STDIN_FILENO);
  dup2(log, STDOUT_FILENO);
  dup2(log, STDERR_FILENO);
  keepFreedMemory();
  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  // AddressSanitizer's shadow alone is past any cap.
#if !__has_feature(address_sanitizer)
  const rlimit memory{limits.memoryBytes, limits.memoryBytes};
  setrlimit(RLIMIT_DATA, &memory);
#endif
  for (std::string line; std::getline(std::cin, line);)
    sendLine(socket, runJob(work, Json::parse(line), limits, socket));
  _exit(0);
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
  // Else the child would print what is buffered once more.
  std::fflush(nullptr);
  child = checked(fork(), "start a worker");
  if (child == 0) {
    close(ends[0]);
    serve(work, ends[1], log, limits);
  }
  close(ends[1]);
  socket = ends[0];
}

int Worker::stop() {
  int status = 0;
  if (child == 0)
    return status;
  kill(child, SIGKILL);
  waitpid(std::exchange(child, 0), &status, 0);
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
  stage = Stage::Harness;
  soFar = {.request = job.first};
  watch = {};
  // A path goes as bytes, since it need not be UTF-8.
  const std::string &folder = job.second.native();
  sendLine(socket,
           {{"record", soFar}, {"artifacts", std::vector<uint8_t>(folder.begin(), folder.end())}});
}

std::optional<CheckOutcome> Worker::giveUp(bool timedOut) {
  const std::string printed = startOfLog(log);
  const int status = stop();
  // Nothing that a compiler does raises these: that is a person, a scheduler, or a lack of memory.
  const bool killed =
      !timedOut && WIFSIGNALED(status) &&
      std::ranges::count(std::array{SIGKILL, SIGTERM, SIGINT, SIGHUP}, WTERMSIG(status)) > 0;
  // This process may be the next to go, and should then leave no false result behind.
  if (killed && !std::exchange(isSecondTry, true)) {
    send();
    return std::nullopt;
  }
  // Where nothing counts instructions, a kernel is endless if one run took most of the time.
  const bool blamed =
      !killed &&
      (stage == Stage::Compiler ||
       (stage == Stage::Kernel && (!timedOut || inStage.seconds() > limits.seconds / 2)));
  const char *who = std::array{"the harness", "the compiler",
                               "the kernel or its driver"}[static_cast<size_t>(stage)];
  if (timedOut) {
    soFar.verdict = Verdict::Timeout;
    soFar.reason = fmt::format("{} had not finished after {} s (--timeout)", who, limits.seconds);
  } else {
    soFar.verdict = Verdict::Crash;
    soFar.reason =
        fmt::format("{} died ({}){}{}", who,
                    WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                        : fmt::format("exit code {}", WEXITSTATUS(status)),
                    printed.empty() ? "" : ": ", printed);
  }
  // The emulator stops an endless kernel by its budget, so this says nothing of the subject.
  if (!blamed)
    soFar.verdict = Verdict::Unsupported;
  soFar.harnessFailed = !blamed && !timedOut;
  return CheckOutcome{soFar};
}

std::optional<CheckOutcome> Worker::poll() {
  std::array<char, 1 << 14> piece{};
  ssize_t size = 0;
  while ((size = recv(socket, piece.data(), piece.size(), MSG_DONTWAIT)) > 0)
    received.append(piece.data(), size);
  const bool died = size == 0 || errno == ECONNRESET;

  for (size_t end = 0; (end = received.find('\n')) != std::string::npos;) {
    const Json message = Json::parse(received.substr(0, end));
    received.erase(0, end + 1);
    soFar = message.at("record");
    if (message.contains("stage")) {
      stage = message["stage"];
      inStage = {};
      continue;
    }
    // Whoever met a full disk is not to blame for it, and the next kernel would meet it too.
    for (int error : {ENOSPC, EDQUOT})
      if (soFar.reason.find(std::strerror(error)) != std::string::npos)
        throw HarnessError(soFar.reason);
    CheckOutcome outcome{soFar};
    for (size_t field = 0; field < timeFields.size(); ++field)
      outcome.times.*timeFields[field] = message.at("times").at(field);
    // A driver may be of no more use after a fault.
    if (!isEmulated(soFar.request) && soFar.verdict != Verdict::Pass && !soFar.checks.empty())
      stop();
    return outcome;
  }
  if (died || watch.seconds() >= limits.seconds)
    return giveUp(/*timedOut=*/!died);
  return std::nullopt;
}

void Worker::waitForAny(std::span<Worker *const> workers) {
  std::vector<pollfd> sockets;
  // Often enough for a progress bar.
  double seconds = 0.25;
  for (const Worker *worker : workers) {
    sockets.push_back({worker->socket, POLLIN});
    seconds = std::clamp(worker->limits.seconds - worker->watch.seconds(), 0.0, seconds);
  }
  ::poll(sockets.data(), sockets.size(), static_cast<int>(std::ceil(seconds * 1000)));
}

CheckOutcome Worker::check(const Request &request, const std::filesystem::path &artifacts) {
  begin(request, artifacts);
  while (true) {
    waitForAny(std::array{this});
    if (std::optional<CheckOutcome> outcome = poll())
      return *outcome;
  }
}

} // namespace tilecheck
