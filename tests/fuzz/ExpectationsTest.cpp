#include "fuzz/gate/Expectations.h"

#include "tests/support/Problems.h"

#include <regex>

namespace tilecheck {
namespace {

const std::string header = "tilecheck-expectations 1\n";
const std::string dot = "problem k=2: f32[] = f32[k] * f32[k]\n";

TEST(Expectations, RoundTripHoweverTheyWereSaved) {
  const std::string text =
      writeExpectations(readExpectations(header + dot +
                                             "gfx942 mma+tiles=3 race vgprs=4 loops=0\nbecause #12 "
                                             "| is open\n mali spirv-promote compiled",
                                         "f"));
  EXPECT_THAT(text,
              testing::EndsWith(dot + "  gfx942 mma+tiles=3 race vgprs=4 loops=0\n    because #12 "
                                      "| is open\n  mali spirv-promote compiled\n"));
  const std::string windows =
      "\uFEFF" + std::regex_replace(std::regex_replace(text, std::regex("\n"), " \r\n"),
                                    std::regex("  "), "\t");
  EXPECT_EQ(writeExpectations(readExpectations(windows, "f")), text);
}

TEST(Expectations, AMistakeIsNamedWithItsLine) {
  for (const auto &[text, cause] : std::vector<std::pair<std::string, std::string>>{
           {dot, "f:1: the file must begin"},
           {"tilecheck-expectations 2", "f:1: it has format version 2"},
           {header + "gfx942 mma pass", "f:2: expected 'problem"},
           {header + dot + "gfx942 mma wrong", "f:3: there is no verdict"},
           {(header + dot + "gfx942 mma nan\n").append(dot),
            "f:4: the known failure before this needs"},
           {header + dot + "gfx942 mma pass\ngfx942 mma pass", "f:4: gfx942 mma is listed twice"}})
    EXPECT_THAT([&] { readExpectations(text, "f"); }, refusesWith(cause));
}

TEST(Expectations, EveryChangeHasItsKind) {
  using enum Change;
  for (const auto &[before, after, change] :
       std::vector<std::tuple<std::string, std::string, Change>>{
           {"pass", "pass", None},
           {"nan", "nan", None},
           {"pass", "nan", NewFailure},
           {"declined", "crash", NewFailure},
           {"nan", "race", NewFailure},
           {"nan", "pass", Fixed},
           {"crash", "compiled", Fixed},
           {"pass", "declined", LostCoverage},
           {"pass", "unsupported", LostCoverage},
           {"pass", "compiled", LostCoverage},
           {"nan", "declined", LostCoverage},
           {"declined", "pass", Added},
           {"compiled", "pass", Added}})
    EXPECT_EQ(changeBetween({before}, {after}), change) << before << " to " << after;
  EXPECT_EQ(changeBetween({"pass", "vgprs=4"}, {"pass", "vgprs=5"}), Details);
}

} // namespace
} // namespace tilecheck
