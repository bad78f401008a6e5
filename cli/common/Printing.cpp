#include "cli/common/Printing.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tilecheck::cli {

void printDetails(const ResultRecord &record) {
  if (!record.request.settings.empty())
    fmt::print("  set:     {}\n", fmt::join(record.request.settings, ","));
  if (!record.config.empty())
    fmt::print("  config:  {}\n", record.config);
  fmt::print("  reason:  {}{}\n", record.reason,
             record.trial.empty() || !record.checker.empty() ? ""
                                                             : " (" + record.trial + " trial)");
  fmt::print("{}", describeSites({record.verdict, "", record.site, record.otherSite}));
}

void printResult(const ResultRecord &record, bool json) {
  if (json) {
    // Only a finding needs the user's text and data.
    Json fields = record;
    fields.erase("mlir");
    fields.erase("data");
    fmt::print("{}\n", toJsonText(fields));
    return;
  }
  const Request &request = record.request;
  const bool passed = record.verdict == Verdict::Pass;
  fmt::print("{:<13} {:<8} {:<8} {}{}{}{}\n", toString(record.verdict), request.target,
             request.path, request.source.empty() ? request.problem : request.source,
             passed && !record.deviceName.empty() ? " (no race checker)" : "",
             record.sampled ? " (sampled)" : "",
             passed && record.termsCovered < 1
                 ? fmt::format(" (exact trials met {:.2g}% of each sum's terms)",
                               100 * record.termsCovered)
                 : "");
  for (const std::string &note : record.notes)
    fmt::print("  note:    {}\n", note);
  if (passed)
    return;
  if (!request.source.empty())
    fmt::print("  problem: {}\n", request.problem);
  printDetails(record);
}

} // namespace tilecheck::cli
