#include "core/codegen/Compiler.h"
#include "core/config/Paths.h"
#include "tests/support/Problems.h"

namespace tilecheck {
namespace {

Compilation compileOn(const Problem &problem, const char *target, Path path) {
  return compile(problem, targetNamed(target),
                 std::get<Config>(chooseConfig(problem, targetNamed(target), path)));
}

// Debian's MLIR has no assertions, so nothing else would notice a pass that leaves invalid IR.
TEST(Compiler, TheIrIsValidAfterEveryPass) {
  forRandomProblems(1e9, [](const Problem &problem) {
    const Target &target = targetNamed(
        *rc::gen::elementOf(architectureNames(*rc::gen::element(Backend::Amdgpu, Backend::Spirv))),
        "subgroup=32/threads=1024/shared=49152/COOP_F32_16x8x16_F16/COOP_I32_16x8x32_I8");
    const ConfigOptions options = *rc::gen::element(
        ConfigOptions{}, ConfigOptions{.tiles = 3, .tuning = {.bankPadding = 8, .prefetch = true}},
        ConfigOptions{.tuning = {.loadWidth = 32, .bounds = Bounds::Mask, .splitK = 2}});
    for (Path path : allPaths()) {
      const ConfigChoice choice = chooseConfig(problem, target, path, options);
      if (std::holds_alternative<Decline>(choice))
        continue;
      const Compilation compilation =
          compile(problem, target, std::get<Config>(choice), {.verifyEachPass = true});
      if (const auto *failure = std::get_if<CompileFailure>(&compilation.outcome))
        RC_FAIL(failure->message);
    }
  });
}

TEST(Compiler, RunTimeSizesChangeTheLaunchAndNotTheCode) {
  auto kernelFor = [](const std::string &sizes) {
    const Problem problem =
        parseProblem(sizes + " f=64 r=3: f32[h,f] = f32[h+r-1] * f32[r,f] | pad h=1,0");
    return std::get<Kernel>(compileOn(problem, "gfx942", Path::Generic).outcome);
  };
  const Kernel small = kernelFor("h=?1");
  const Kernel large = kernelFor("h=?70");
  EXPECT_EQ(small.code, large.code);
  EXPECT_EQ(small.launches.back().workgroupCount[0], 1U);
  EXPECT_EQ(large.launches.back().workgroupCount[0], 70U);
}

TEST(Compiler, AGridThatIsTooLongIsFoldedIntoRows) {
  const Compilation compilation =
      compileOn(parseProblem("m=100000 n=100001 k=2: f32[m,n] = f32[m,k] * f32[k,n]"), "gfx942",
                Path::Generic);
  const Launch &launch = std::get<Kernel>(compilation.outcome).launches.at(0);
  EXPECT_GT(launch.workgroupCount[1], 1U);
  EXPECT_LT(uint64_t{launch.workgroupCount[0]} * launch.workgroupSize[0], uint64_t{1} << 32);
}

} // namespace
} // namespace tilecheck
