#include "core/config/ConfigText.h"
#include "core/config/Paths.h"
#include "core/config/Verifier.h"
#include "tests/support/Problems.h"

namespace tilecheck {
namespace {

using testing::HasSubstr;

constexpr auto matmul = "m=64 n=64 k=64: f32[m,n] = f16[m,k] * f16[k,n]";
constexpr auto convolution = "h=16 f=16 r=3 c=16: f32[h,f] = f16[h+r,c] * f16[r,c,f]";

TEST(Paths, EveryChosenConfigVerifiesAndRoundTrips) {
  forRandomProblems(1e9, [](const Problem &problem) {
    const ConfigOptions options = optionsFrom(*rc::gen::element<std::vector<std::string>>(
        std::vector<std::string>{}, std::vector<std::string>{"bank_padding=16", "seeds=rdna4"},
        std::vector<std::string>{"tiles=7", "prefetch=true", "bounds=mask"}));
    for (const Target &target : targets())
      for (Path path : allPaths()) {
        const ConfigChoice choice = chooseConfig(problem, target, path, options);
        const auto *config = std::get_if<Config>(&choice);
        RC_ASSERT(config || path != Path::Generic || target.backend() != Backend::Amdgpu);
        if (!config)
          continue;
        RC_ASSERT(verifyConfig(problem, target, *config).value_or(ConfigViolation{}).message == "");
        RC_ASSERT(parseConfig(toString(*config)) == *config);
      }
  });
}

TEST(Paths, DeclinesSayWhy) {
  const std::vector<std::tuple<const char *, Path, const char *>> cases{
      {convolution, Path::Mma, "not a contraction"},
      {"h=16 f=16 r=3 c=16: f32[h,f] = f16[2h+r,c] * f16[r,c,f]", Path::DirectConv, "has a stride"},
      {matmul, Path::Igemm, "not a convolution"},
      {"m=?64 n=64 k=64: f32[m,n] = f16[m,k] * f16[k,n]", Path::Mma, "dynamic"},
      {"m=64 n=64 k=64: f32[m,n] = f32[m,k] * f16[k,n]", Path::Mma, "different types"},
      {"m=64 n=64 k=64: f16[m,n] = f16[m,k] * f16[k,n]", Path::Mma, "no intrinsic"},
      {"m=1 n=640 k=64: f32[m,n] = f16[m,k] * f16[k,n]", Path::Mma, "too small"},
      {"h=16 g=16 r=3: f32[h,g] = f16[h+r,g] * f16[r,g]", Path::Igemm, "no output channel"},
  };
  for (const auto &[problem, path, reason] : cases)
    EXPECT_THAT(
        std::get<Decline>(chooseConfig(parseProblem(problem), targetNamed("gfx942"), path)).reason,
        HasSubstr(reason));
}

Config chosen(const char *problem, const char *target, Path path,
              const std::vector<std::string> &settings = {}) {
  return std::get<Config>(
      chooseConfig(parseProblem(problem), targetNamed(target), path, optionsFrom(settings)));
}

TEST(Paths, AnyTableOfStartingTilesWorksOnAnyTarget) {
  constexpr auto medium = "m=1024 n=1024 k=1024: f32[m,n] = f16[m,k] * f16[k,n]";
  EXPECT_EQ(chosen(medium, "gfx942", Path::Mma).subgroup, (TileSizes{2, 4, 0}));
  EXPECT_EQ(chosen(medium, "gfx942", Path::Mma, {"seeds=rdna4"}).subgroup, (TileSizes{2, 2, 0}));
  EXPECT_EQ(chosen(medium, "gfx1201", Path::Mma, {"seeds=default"}).subgroup, (TileSizes{2, 4, 0}));
}

TEST(Paths, TheRowsOfASmallImageShareAWorkgroup) {
  constexpr auto layer = "h=7 w=7 f=512 r=3 s=3 c=512: f32[h,w,f] = f16[h+r,w+s,c] * f16[r,s,c,f]";
  EXPECT_EQ(chosen(layer, "gfx1201", Path::Igemm).subgroup, (TileSizes{7, 1, 2, 0}));
}

TEST(Paths, AMatrixTimesAVectorWastesNoThreadsOnItsUnitLoop) {
  const Config config =
      chosen("m=1 n=1000 k=2048: f32[m,n] = f16[m,k] * f16[n,k]", "gfx1201", Path::Generic);
  EXPECT_EQ(config.workgroup, (TileSizes{1, 32, 0}));
  EXPECT_EQ(config.reduction, (TileSizes{0, 0, 16}));
}

TEST(Paths, AScaledMatmulTakesWholeBlocks) {
  const Config config =
      chosen("m=1024 n=1024 k=64 i=32: f32[m,n] = f4E2M1FN[m,k,i] scaled f8E8M0FNU[m,k] * "
             "f4E2M1FN[n,k,i] scaled f8E8M0FNU[n,k]",
             "gfx950", Path::Mma);
  EXPECT_EQ(config.intrinsic->name, "MFMA_SCALE_F32_16x16x128_F4E2M1FN");
  EXPECT_EQ(config.reduction, (TileSizes{0, 0, 4, 1}));
}

TEST(Verifier, RefusesEachBrokenRule) {
  struct Case {
    const char *problem;
    Path path;
    void (*edit)(Config &);
    const char *message;
    Verdict verdict = Verdict::BadConfig;
  };
  const std::vector<Case> cases{
      {matmul, Path::Mma, [](Config &c) { c.loopNest[1] = {0}; },
       "each of the problem's 3 loops once"},
      {matmul, Path::Mma, [](Config &c) { c.workgroup.pop_back(); }, "workgroup has 2 entries"},
      {matmul, Path::Mma, [](Config &c) { c.reduction[2] = 0; }, "tiled by steps alone"},
      {matmul, Path::Mma, [](Config &c) { c.subgroupSize = 32; }, "subgroup size is 32"},
      {matmul, Path::Mma, [](Config &c) { c.workgroupSize[0] = 64; },
       "the workgroup has 64 threads"},
      {matmul, Path::Mma, [](Config &c) { c.reduction[2] = 3; }, "there is no padding"},
      {matmul, Path::Mma, [](Config &c) { c.intrinsic = findIntrinsic("MFMA_F32_16x16x4_F32"); },
       "does not compute"},
      {matmul, Path::Mma, [](Config &c) { c.intrinsic = findIntrinsic("WMMAR4_F32_16x16x16_F16"); },
       "gfx942 has no"},
      {matmul, Path::Generic, [](Config &c) { c.thread[1] = 3; }, "not a multiple"},
      {matmul, Path::Mma, [](Config &c) { c.tuning.splitK = 3; }, "divides no static reduction"},
      {matmul, Path::Mma, [](Config &c) { c.tuning.optLevel = 4; }, "opt_level is 4"},
      {convolution, Path::DirectConv, [](Config &c) { c.reduction[3] = 2; }, "there is no padding"},
      {convolution, Path::Generic, [](Config &c) { c.promote = {0, 1}; }, "never convolutions"},
      {matmul, Path::Generic, [](Config &c) { c.workgroupSize[1] = 32; }, "past the limit of 1024",
       Verdict::Resource},
      {matmul, Path::Generic, [](Config &c) { c.reduction[2] = 1024; }, "shared memory",
       Verdict::Resource},
  };
  const Target &target = targetNamed("gfx942");
  for (const Case &each : cases) {
    const Problem problem = parseProblem(each.problem);
    Config config = std::get<Config>(chooseConfig(problem, target, each.path));
    each.edit(config);
    const ConfigViolation violation =
        verifyConfig(problem, target, config).value_or(ConfigViolation{});
    EXPECT_THAT(violation.message, HasSubstr(each.message));
    EXPECT_EQ(violation.verdict, each.verdict) << each.message;
  }
}

TEST(Heuristics, ShrinkAStepThatFitsSharedMemoryButHasTooManyMultiplyAdds) {
  const Problem problem = parseProblem(
      "mo=2 m=129 no=8 n=1 ko=4 k=1 i=32: f32[mo,m,no,n] = f4E2M1FN[mo,m,ko,k,i] scaled "
      "f8E8M0FNU[mo,m,ko,k] * f4E2M1FN[no,n,ko,k,i] scaled f8E8M0FNU[no,n,ko,k]");
  const Target &target = targetNamed("gfx950");
  ConfigOptions options;
  options.set("intrinsic=MFMA_SCALE_F32_32x32x64_F4E2M1FN");
  const Config config = std::get<Config>(chooseConfig(problem, target, Path::Mma, options));
  EXPECT_EQ(verifyConfig(problem, target, config).value_or(ConfigViolation{}).message, "");
}

TEST(ConfigText, RefusalsNameTheField) {
  EXPECT_THAT([] { parseConfig("fast loops=0"); }, refusesWith("there is no path 'fast'"));
  EXPECT_THAT([] { parseConfig("v9 mma"); }, refusesWith("format v9"));
  EXPECT_THAT([] { parseConfig("mma workgroup=1,x"); },
              refusesWith("'workgroup': 'x' is not a whole number"));
  EXPECT_THAT([] { parseConfig("mma thread=1 thread=2"); }, refusesWith("given twice"));
  EXPECT_THAT([] { ConfigOptions().set("pad_conv=no"); }, refusesWith("true or false, not 'no'"));
  EXPECT_THAT([] { parseConfig("mma load_width=7"); }, refusesWith("the choices are 128, 64"));
}

} // namespace
} // namespace tilecheck
