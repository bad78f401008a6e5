// The configs that IREE's own tests expect; tests/data/golden/README.md describes the rows.

#include "core/result/Json.h"
#include "core/support/Files.h"
#include "core/support/Shell.h"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <sstream>

namespace tilecheck {
namespace {

const std::string folder = TILECHECK_SOURCE_DIR "/tests/data/golden/";

std::vector<std::string> rows() {
  std::istringstream lines(readFile(folder + "expected.jsonl"));
  std::vector<std::string> all;
  for (std::string line; std::getline(lines, line);)
    all.push_back(line);
  return all;
}

Json explain(const Json &row) {
  std::string command =
      fmt::format("{} explain --json {} --target {} --path {}", shellQuoted(TILECHECK),
                  shellQuoted(folder + row["file"].get<std::string>()), row["target"].dump(),
                  row["path"].dump());
  const Json options = row.value("options", Json::object());
  for (const auto &[key, value] : options.items())
    command += fmt::format(" --set {}={}", key, value.dump());
  // NOLINTNEXTLINE(bugprone-command-processor): the command is what is tested
  const std::unique_ptr<FILE, int (*)(FILE *)> output(popen(command.c_str(), "r"), pclose);
  return Json::parse(output.get());
}

class Golden : public testing::TestWithParam<size_t> {};

TEST_P(Golden, ExplainMatches) {
  Json row = Json::parse(rows().at(GetParam()));

  const Json explained = explain(row);
  SCOPED_TRACE(row["file"].dump());
  for (const char *notAField : {"file", "options", "source", "note"})
    row.erase(notAField);
  for (const auto &[name, value] : row.items())
    EXPECT_EQ(explained.at(name), value) << name;
}

INSTANTIATE_TEST_SUITE_P(Rows, Golden, testing::Range<size_t>(0, rows().size()));

} // namespace
} // namespace tilecheck
