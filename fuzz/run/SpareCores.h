// The cores that a pool has no more kernels for, which its busy workers may borrow. The count lives
// in memory that a process shares with the children that it forks.
#pragma once

#include <atomic>

namespace tilecheck {

class SpareCores {
public:
  SpareCores();
  SpareCores(const SpareCores &) = delete;
  SpareCores &operator=(const SpareCores &) = delete;
  ~SpareCores();

  void add(int cores) { *count += cores; }
  /// Returns whether there was one. Whoever is done with it adds it again.
  bool take();

private:
  std::atomic<int> *count;
};

} // namespace tilecheck
