// The race checkers' fast routes give the same outputs and reports as the plain ones.
#include "tests/devices/TestKernel.h"

#include <fmt/core.h>

#include <random>

namespace tilecheck::emulator {
namespace {

TEST(ParallelDispatch, EqualsOneCoreForRandomAccessesOfWorkgroups) {
  int shared = 0;
  int races = 0;
  for (int seed = 0; seed < 600; ++seed) {
    std::mt19937 random(seed);
    // Each workgroup has four threads, and in its turn loads or stores 16 bytes. With some strides
    // and offsets, those are another workgroup's.
    std::string code = "v_add_u32 v2, s2, v0; v_mov_b32 v3, 0;";
    for (int access = 0; access < 3; ++access) {
      const std::array strides{64, 64, 64, 64, 16, 8, 0};
      code += fmt::format("s_mul_i32 s8, s2, {}; v_add_u32 v4, s8, v1;", strides[random() % 7]);
      code +=
          random() % 2 ? "global_store_dword v4, v2, s[6:7]" : "global_load_dword v3, v4, s[6:7]";
      code +=
          fmt::format(" offset:{}; s_waitcnt vmcnt(0); v_add_u32 v2, v2, v3;", random() % 20 * 4);
    }
    const TestKernel kernel{"gfx942", code, 4, static_cast<uint32_t>(2 + random() % 3)};
    const RunOutcome expected = kernel.runOnCores(1);
    const RunOutcome actual = kernel.runOnCores(2 + seed % 3);
    ASSERT_EQ(actual.outputs, expected.outputs) << code;
    ASSERT_EQ(actual.waveInstructions, expected.waveInstructions) << code;
    ASSERT_EQ(actual.events.size(), expected.events.size()) << code;
    if (!expected.events.empty())
      ASSERT_EQ(actual.events[0].message, expected.events[0].message) << code;
    shared += actual.usedSeveralCores;
    races += !expected.events.empty();
  }
  EXPECT_GT(shared, 100);
  EXPECT_GT(races, 100);
}

/// Shared memory checks a phase that has only stores in a faster way. A load before them turns that
/// off.
TEST(SharedStores, RaceAlikeWithAndWithoutTheQuickTest) {
  int races = 0;
  constexpr int kernels = 600;
  for (int seed = 0; seed < kernels; ++seed) {
    std::mt19937 random(seed);
    // Many barriers make the quick test's counter wrap around.
    std::string code = fmt::format("s_mov_b32 s8, {}; ds_write_b32 v1, v0; s_waitcnt lgkmcnt(0);"
                                   "s_barrier; s_sub_u32 s8, s8, 1; s_cbranch_scc0 -5;"
                                   "v_mov_b32 v3, 1020; v_mov_b32 v4, v0; v_mov_b32 v5, v0; #;",
                                   random() % 130);
    for (int store = 0; store < 3; ++store) {
      const std::array forms{"b8 v2, v0", "b16 v2, v0", "b32 v2, v0", "b64 v2, v[4:5]"};
      code += fmt::format("v_mul_u32_u24 v2, {}, v0; ds_write_{} offset:{};", 4 + random() % 8 / 7,
                          forms[random() % 4], random() % 8 == 0 ? random() % 8 : 0);
    }
    auto messageWith = [&](const char *first) {
      const std::vector<CheckerEvent> events =
          TestKernel{"gfx942", std::string(code).replace(code.find('#'), 1, first)}.run().events;
      return events.empty() ? "" : events[0].message;
    };
    const std::string quick = messageWith("s_nop 0");
    ASSERT_EQ(quick, messageWith("ds_read_b32 v9, v3")) << code;
    races += !quick.empty();
  }
  EXPECT_GT(races, kernels / 5);
  EXPECT_LT(races, kernels * 9 / 10);
}

/// The quick test remembers a phase's stores, and skips those that the next phase repeats.
TEST(SharedStores, RaceAlikeInAPhaseThatPartlyRepeatsTheLast) {
  int races = 0;
  constexpr int kernels = 400;
  for (int seed = 0; seed < kernels; ++seed) {
    std::mt19937 random(seed);
    // v2 and v3 are safe addresses, but in the second phase one wave may get another's v3.
    auto storesTo = [](const char *type, int offset) {
      return fmt::format("ds_write_b32 v2, v0; ds_write_{} v3, v0 offset:{};", type, offset);
    };
    const std::string code =
        "v_mov_b32 v8, 1020; v_mov_b32 v2, v1; v_add_u32 v3, 512, v1;" + storesTo("b16", 0) +
        fmt::format("s_waitcnt lgkmcnt(0); s_barrier; v_cmp_eq_u32 vcc, {}, v0; v_mov_b32 v4, {};"
                    "v_cndmask_b32 v3, v3, v4, vcc; #;",
                    random() % 160, random() % 1016) +
        storesTo(random() % 4 == 0 ? "b32" : "b16", random() % 4 == 0 ? 1 : 0);
    auto messageWith = [&](const char *first) {
      const std::vector<CheckerEvent> events =
          TestKernel{"gfx942", std::string(code).replace(code.find('#'), 1, first), 128}
              .run()
              .events;
      return events.empty() ? "" : events[0].message;
    };
    const std::string quick = messageWith("s_nop 0");
    ASSERT_EQ(quick, messageWith("s_mov_b64 exec, 0; ds_read_b32 v9, v8; s_mov_b64 exec, -1"))
        << code;
    races += !quick.empty();
  }
  EXPECT_GT(races, kernels / 5);
  EXPECT_LT(races, kernels * 4 / 5);
}

/// Once every byte of shared memory is defined, its accesses stop tracking undefined bits.
TEST(SharedStores, OfUndefinedValuesAreTrackedAfterAllWasDefined) {
  auto eventsIfStoring = [](const std::string &value) {
    const std::string barrier = "; s_waitcnt lgkmcnt(0); s_barrier;";
    return TestKernel{"gfx942",
                      "ds_write_b32 v1, v0" + barrier + "ds_write_b32 v1, " + value + barrier +
                          "ds_read_b32 v2, v1" + barrier + "global_store_dword v1, v2, s[6:7]",
                      256}
        .run()
        .events;
  };
  EXPECT_THAT(eventsIfStoring("v0"), testing::IsEmpty());
  EXPECT_EQ(eventsIfStoring("v9").at(0).verdict, Verdict::Uninitialized);
}

} // namespace
} // namespace tilecheck::emulator
