#include "cli/Commands.h"
#include "cli/common/Printing.h"
#include "core/problem/ProblemText.h"
#include "fuzz/CheckKernel.h"
#include "reports/OutputFolder.h"

namespace tilecheck::cli {

ExitCode replay(const ReplayRequest &request, const RunOptions &options) {
  const Finding finding = OutputFolder(request.folder).load(request.id);
  Request kernel = (request.original ? finding.original : finding.shrunk).request;
  if (request.withoutFaults)
    kernel.faults.clear();
  if (!request.ireeBin.empty())
    kernel.ireeBin = request.ireeBin;
  // What is wrong with the file is bad input here, but would be the harness failing in a worker.
  parseProblem(kernel.problem);
  makeSubject(kernel, options.limits.seconds);

  const ResultRecord record = Worker(checkKernel, options.limits).check(kernel).record;
  printResult(record, options.json);
  Tally tally;
  tally.add(record);
  return exitCodeFor(tally);
}

} // namespace tilecheck::cli
