// Numbered jobs whose results are wanted in order, and which threads on spare cores work ahead on.
#pragma once

#include "fuzz/run/SpareCores.h"

#include <functional>
#include <future>
#include <vector>

namespace tilecheck {

template <typename Result>
class TrialPool {
public:
  /// Without `cores`, each job runs when its result is asked for.
  TrialPool(int count, SpareCores *cores, std::function<Result(int)> job)
      : job(std::move(job)), cores(cores), promises(count) {}
  /// Jobs that have not begun never do.
  ~TrialPool() { isAlone = true; }

  Result resultOf(int index) {
    std::future<Result> result = promises[index].get_future();
    while (result.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
      recruit();
      if (!runNext())
        break;
    }
    try {
      return result.get();
    } catch (const std::bad_alloc &) {
      if (!hadHelp)
        throw;
      // It may well fit on its own, and no verdict should depend on how many cores were spare.
      isAlone = true;
      threads.clear();
      return job(index);
    }
  }

private:
  void recruit() {
    for (int left = static_cast<int>(promises.size()) - next;
         left > 1 && cores && !isAlone && cores->take(); --left) {
      hadHelp = true;
      // With both policies, a thread that cannot be had is no error.
      threads.push_back(std::async(std::launch::async | std::launch::deferred, [this] {
        while (!isAlone && runNext()) {
        }
        cores->add(1);
      }));
    }
  }

  bool runNext() {
    const int index = next++;
    if (index >= std::ssize(promises))
      return false;
    try {
      promises[index].set_value(job(index));
    } catch (...) {
      promises[index].set_exception(std::current_exception());
    }
    return true;
  }

  std::function<Result(int)> job;
  SpareCores *cores;
  std::vector<std::promise<Result>> promises;
  std::atomic<int> next = 0;
  /// Once it is set, each helper ends after the job in hand.
  std::atomic<bool> isAlone = false;
  bool hadHelp = false;
  /// Last, so that they have ended before the rest goes.
  std::vector<std::future<void>> threads;
};

} // namespace tilecheck
