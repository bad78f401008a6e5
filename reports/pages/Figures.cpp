#include "reports/pages/Figures.h"

#include "reports/pages/Escape.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace tilecheck {
namespace {

constexpr double mapPixels = 300;
constexpr size_t mostRunsShown = 60;

/// Lines that would stand closer than this many pixels are left out.
constexpr double closestLines = 3;

double pixelsPerElement(const MapAxis &axis) {
  return std::min(24.0, mapPixels / static_cast<double>(axis.size));
}

std::string tileLines(const ErrorMap &map, int64_t MapAxis::*tile) {
  std::string path;
  for (const MapAxis *axis : {&map.rows, &map.columns})
    if (pixelsPerElement(*axis) * static_cast<double>(axis->*tile) >= closestLines)
      for (int64_t place = axis->padding; place <= axis->size; place += axis->*tile)
        path += axis == &map.rows ? fmt::format("M0 {}H{}", place, map.columns.size)
                                  : fmt::format("M{} 0V{}", place, map.rows.size);
  return path;
}

std::string cellsWith(const ErrorMap &map, Mark mark) {
  std::string path;
  for (int64_t row = 0; row < std::ssize(map.cells); ++row) {
    const std::string &cells = map.cells[row];
    for (size_t start = 0, end = 0;
         (start = cells.find(static_cast<char>(mark), end)) != std::string::npos;) {
      end = std::min(cells.find_first_not_of(static_cast<char>(mark), start), cells.size());
      path += fmt::format("M{0} {1}H{2}v{3}H{0}z", start * map.columns.step, row * map.rows.step,
                          end * map.columns.step, map.rows.step);
    }
  }
  return path;
}

struct Place {
  int64_t kernels = 0, cells = 0;
  std::vector<std::string> missed;
};

std::string matrixCell(const Place &place) {
  if (place.cells == 0)
    return "<td></td>";
  const int64_t reached = place.cells - std::ssize(place.missed);
  return fmt::format(
      R"(<td class="reach" style="--share:{}%" title="{}">{} <small>{}/{}</small></td>)",
      100 * reached / place.cells,
      escapeMarkup(fmt::format("{}{}", place.missed.empty() ? "all reached" : "never reached: ",
                               fmt::join(place.missed, ", "))),
      place.kernels, reached, place.cells);
}

} // namespace

std::string mapFigure(const ErrorMap &map, std::string_view caption) {
  std::string svg = fmt::format(
      R"(<figure><svg class="map" role="img" width="{:.0f}" height="{:.0f}" viewBox="0 0 {} {}" preserveAspectRatio="none">)",
      pixelsPerElement(map.columns) * static_cast<double>(map.columns.size),
      pixelsPerElement(map.rows) * static_cast<double>(map.rows.size), map.columns.size,
      map.rows.size);
  for (const auto &[name, path] : {std::pair("wrong", cellsWith(map, Mark::Wrong)),
                                   std::pair("nan", cellsWith(map, Mark::Nan)),
                                   std::pair("unwritten", cellsWith(map, Mark::Unwritten)),
                                   std::pair("intrinsic", tileLines(map, &MapAxis::intrinsicTile)),
                                   std::pair("workgroup", tileLines(map, &MapAxis::workgroupTile))})
    if (!path.empty())
      svg += fmt::format(R"(<path class="{}" d="{}"/>)", name, path);
  svg += "</svg><figcaption>" + escapeMarkup(caption);
  for (const auto &[axis, way] : {std::pair(&map.rows, "down"), std::pair(&map.columns, "across")})
    if (axis->loop >= 0)
      svg += fmt::format(", {} {} {}", axis->size, escapeMarkup(axis->name), way);
  return svg + "</figcaption></figure>";
}

std::string coverageMatrix(const Counts &coverage) {
  std::map<std::string, std::map<std::string, Place>> targets;
  std::set<std::string> paths;
  for (const auto &[cell, count] : coverage) {
    std::string target;
    std::string path;
    std::string what;
    std::istringstream(cell) >> target >> path >> what;
    paths.insert(path);
    Place &place = targets[target][path];
    ++place.cells;
    // Each kernel is in one such cell.
    place.kernels += what == "any" || what.starts_with("input=") ? count : 0;
    if (count == 0)
      place.missed.push_back(what);
  }
  std::string table = R"(<table id="coverage"><tr><th>Target</th>)";
  for (const std::string &path : paths)
    table += "<th>" + escapeMarkup(path) + "</th>";
  for (auto &[target, places] : targets) {
    table += "</tr>\n<tr><th>" + escapeMarkup(target) + "</th>";
    for (const std::string &path : paths)
      table += matrixCell(places[path]);
  }
  return table + "</tr></table>\n";
}

std::string trend(const History &history) {
  using enum Status;
  constexpr int64_t barWidth = 24;
  constexpr int64_t height = 90;
  const std::span<const CountedRun> runs =
      std::span(history.runs).last(std::min(history.runs.size(), mostRunsShown));
  const double unit = static_cast<double>(height) /
                      static_cast<double>(std::max<size_t>(history.findings.size(), 4));
  std::string bars;
  std::string rows;
  for (const CountedRun &each : runs) {
    const Run &run = each.run;
    const int64_t left = barWidth * (&each - runs.data());
    std::string counts;
    double top = height;
    for (Status status : {New, Regressed, Known, Fixed}) {
      const int64_t count = history.countIn(run.number, status);
      const double size = unit * static_cast<double>(count);
      top -= size;
      bars += fmt::format(
          R"(<rect class="{0}" x="{1}" y="{2:.1f}" width="{3}" height="{4:.1f}"><title>run {5}: {6} {0}</title></rect>)",
          toString(status), left + 2, top, barWidth - 4, size, run.number, count);
      counts += fmt::format("<td>{}</td>", count);
    }
    bars += fmt::format(R"(<text x="{}" y="{}">{}</text>)", left + barWidth / 2, height + 13,
                        run.number);
    rows.insert(
        0,
        fmt::format(
            "<tr><td>{}</td><td>{}</td><td>{}</td><td>{} with seed {}{}</td><td>{}</td>{}</tr>\n",
            run.number, escapeMarkup(run.started), escapeMarkup(each.subject()),
            escapeMarkup(run.command), run.seed,
            std::ssize(run.finishedShards) == run.shards
                ? ""
                : fmt::format(", {} of {} shards finished", run.finishedShards.size(), run.shards),
            escapeMarkup(each.completeness.tally()), counts));
  }
  return fmt::format(
      R"(<svg id="trend" role="img" width="{}" height="{}">{}</svg><table id="runs"><tr><th>Run</th><th>Started</th><th>Subject</th><th>Command</th><th>Kernels</th>)"
      "<th>New</th><th>Regressed</th><th>Known</th><th>Fixed</th></tr>\n{}</table>\n",
      barWidth * runs.size(), height + 16, bars, rows);
}

} // namespace tilecheck
