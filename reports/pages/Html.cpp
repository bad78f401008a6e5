#include "reports/pages/Escape.h"
#include "reports/pages/Figures.h"
#include "reports/pages/Pages.h"

#include <fmt/format.h>

// The build makes it of report.css and report.js.
#include "page-assets.inc"

namespace tilecheck {
namespace {

constexpr size_t mostNeighboursShown = 8;

std::string code(std::string_view text) {
  return text.empty() ? "" : "<code>" + escapeMarkup(text) + "</code>";
}

/// `html` is markup already. A row with none is left out.
std::string row(std::string_view name, const std::string &html) {
  return html.empty() ? "" : fmt::format("<dt>{}</dt><dd>{}</dd>\n", name, html);
}

std::string kernelOf(const ResultRecord &record) {
  const Request &request = record.request;
  return code(request.problem) +
         (request.settings.empty()
              ? ""
              : " with " + code(fmt::format("{}", fmt::join(request.settings, ","))));
}

std::string decisionOf(const Decision &decision) {
  const bool isLink =
      decision.issue.starts_with("https://") || decision.issue.starts_with("http://");
  const std::string issue = escapeMarkup(decision.issue);
  return (isLink ? fmt::format(R"(<a href="{0}">{0}</a>)", issue) : issue) +
         (decision.duplicateOf.empty() ? "" : " duplicate of " + code(decision.duplicateOf));
}

std::string siteOf(const std::optional<EventSite> &site, std::string_view title) {
  if (!site)
    return "";
  std::string html = fmt::format(
      "<div><h4>{}: workgroup {}, wave {}{}{}</h4><pre>", title, fmt::join(site->workgroup, ","),
      site->wave, site->lane ? fmt::format(", lane {}", *site->lane) : "",
      site->memory.empty()
          ? ""
          : fmt::format(", byte {} of {}", site->address, escapeMarkup(site->memory)));
  for (const std::string &line : site->disassembly)
    html += line.starts_with('>') ? "<mark>" + escapeMarkup(line) + "</mark>\n"
                                  : escapeMarkup(line) + '\n';
  return html + "</pre></div>";
}

std::string factsOf(const TrackedFinding &tracked) {
  const Finding &finding = tracked.finding;
  const ResultRecord &shrunk = finding.shrunk;
  std::string neighbours;
  for (const ResultRecord &each :
       std::span(finding.neighbours)
           .first(std::min(finding.neighbours.size(), mostNeighboursShown)))
    neighbours += kernelOf(each) + "<br>";
  return "<dl>" +
         row("Problem", kernelOf(shrunk) + (finding.minimal ? "" : " (not fully shrunk)") +
                            (finding.reproduced ? "" : " (it did not fail again)")) +
         row("Ran on",
             escapeMarkup(fmt::format(
                 "{} {}, by {}{}, on {}", shrunk.request.target, shrunk.request.path,
                 shrunk.request.subject,
                 shrunk.subjectVersion.empty() ? "" : " " + shrunk.subjectVersion,
                 shrunk.deviceName.empty() ? shrunk.request.device : shrunk.deviceName))) +
         row("Config", code(shrunk.config)) +
         row("Failures", escapeMarkup(toString(shrunk.outcome.failures))) +
         row("Passes nearby", neighbours) +
         row("Passes on",
             escapeMarkup(placesOf(finding.elsewhere,
                                   [](Verdict verdict) { return verdict == Verdict::Pass; }))) +
         row("Fails on", escapeMarkup(placesOf(finding.elsewhere, isFinding))) +
         row("First seen",
             kernelOf(finding.original) +
                 escapeMarkup(fmt::format(" in {}, run {}", finding.original.request.source,
                                          tracked.sightings.front().run))) +
         row("Resembles", code(finding.resembles)) + row("Decision", decisionOf(tracked.decision)) +
         row("Replay", code(finding.replay)) + "</dl>";
}

std::string article(const TrackedFinding &tracked) {
  const Finding &finding = tracked.finding;
  const ResultRecord &shrunk = finding.shrunk;
  std::string maps;
  if (finding.originalMap)
    maps += mapFigure(*finding.originalMap, "As first seen");
  if (finding.shrunkMap)
    maps += mapFigure(*finding.shrunkMap, "Shrunk");
  return fmt::format(
      R"(<details class="finding" data-status="{0}" data-verdict="{1}"{2}><summary><span class="badge {0}">{0}</span> <b>{3}</b> {4} <small>{5} kernels</small></summary>)"
      R"(<div class="beside">{6}<div class="maps">{7}</div></div><div class="beside checker"><div><h4>{8}</h4><p>{9}</p></div>{10}{11}</div></details>)"
      "\n",
      toString(tracked.status()), toString(shrunk.outcome.verdict),
      needsAttention(tracked.status()) ? " open" : "", escapeMarkup(finding.id),
      escapeMarkup(finding.whatMatters()), tracked.hits(), factsOf(tracked), maps,
      shrunk.outcome.checker.empty() ? "Reason" : "Checker " + escapeMarkup(shrunk.outcome.checker),
      escapeMarkup(shrunk.outcome.message), siteOf(shrunk.outcome.site, "At"),
      siteOf(shrunk.outcome.otherSite, "From"));
}

std::string filters(const History &history) {
  using enum Status;
  std::string html = R"(<form id="filters">)";
  for (Status status : {New, Regressed, Known, Duplicate, Fixed})
    html += fmt::format(
        R"(<label class="badge {0}"><input type="checkbox" name="status" value="{0}" checked> {1} {0}</label> )",
        toString(status), history.count(status));
  std::set<Verdict> verdicts;
  for (const TrackedFinding &tracked : history.findings)
    verdicts.insert(tracked.finding.shrunk.outcome.verdict);
  html += R"(<select name="verdict" aria-label="Verdict"><option value="">every verdict</option>)";
  for (Verdict verdict : verdicts)
    html += fmt::format("<option>{}</option>", toString(verdict));
  return html +
         R"(</select> <input type="search" name="q" placeholder="Search" aria-label="Search"> <output id="shown"></output></form>)"
         R"(<p class="legend"><i class="wrong"></i>wrong <i class="nan"></i>NaN or infinite <i class="unwritten"></i>unwritten <i class="workgroup"></i>workgroup tile <i class="intrinsic"></i>intrinsic tile</p>)";
}

} // namespace

std::string htmlReport(const History &history, std::string_view title) {
  std::string page = fmt::format(
      R"(<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">)"
      "<title>tilecheck: {0}</title><style>{1}</style></head><body><h1>tilecheck: {0}</h1>\n",
      escapeMarkup(title), styleSheet);
  if (const CountedRun *latest = history.latestRun()) {
    const Completeness &done = latest->completeness;
    page += fmt::format(
        "<p>Run {} of {} began at {}, and judged {}: {}.{}</p>\n", latest->run.number,
        escapeMarkup(latest->subject()), escapeMarkup(latest->run.started),
        counted(done.judged(), "kernel"), escapeMarkup(done.tally()),
        done.isComplete() ? ""
                          : " <b>It is incomplete: " + escapeMarkup(done.describeGaps()) + ".</b>");
  }
  page += "<h2>Findings</h2>" + (history.findings.empty() ? "<p>None.</p>" : filters(history));
  for (const TrackedFinding &tracked : history.findings)
    page += article(tracked);
  page += "<h2>Coverage</h2><p>Kernels judged in all runs, and the intrinsics, types and choices "
          "that they reached.</p>" +
          coverageMatrix(history.coverage);
  return fmt::format("{}<h2>Trend</h2>{}<script>{}</script></body></html>\n", page, trend(history),
                     script);
}

} // namespace tilecheck
