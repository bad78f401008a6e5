// Turns failures into findings: the first of each signature is shrunk and given a folder.
#pragma once

#include "fuzz/CheckKernel.h"
#include "fuzz/running/Worker.h"
#include "reports/OutputFolder.h"

#include <set>

namespace tilecheck {

class Triage {
public:
  /// `program` is the tilecheck that replay commands name.
  Triage(OutputFolder folder, const WorkerLimits &limits, int maxShrinkSteps,
         std::filesystem::path program)
      : folder(std::move(folder)), worker(checkKernel, limits), maxShrinkSteps(maxShrinkSteps),
        program(std::move(program)) {}

  /// Whether `record` is a failure of a kind that `investigate` has not been given.
  bool isNew(const ResultRecord &record) const;
  Finding investigate(const ResultRecord &failure);

private:
  OutputFolder folder;
  Worker worker;
  int maxShrinkSteps;
  std::filesystem::path program;
  std::set<std::string> signatures;
};

} // namespace tilecheck
