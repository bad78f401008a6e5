// Tests instructions and cases that C kernels cannot reach. The expected values are worked out from
// AMD's ISA manuals.
#include "devices/emulator/memory/InputMemory.h"
#include "tests/devices/TestWave.h"

#include <gmock/gmock.h>
#include <random>

namespace tilecheck::emulator {
namespace {

using testing::HasSubstr;

auto stopsWith(Verdict verdict, const std::string &message) {
  return testing::Throws<Stop>(testing::AllOf(testing::Field(&Stop::verdict, verdict),
                                              testing::Property(&Stop::what, HasSubstr(message))));
}

TEST(DotProducts, AnInlineConstantFillsBothHalves) {
  TestWave wave("gfx1201");
  // v1 has the pair (1, 3), so the sums are 8 and 9.
  EXPECT_EQ(wave.evaluate("v_dot2_f32_bf16 v0, v1, 2.0, 0", {0, 0x40403f80}), 0x41000000U);
  EXPECT_EQ(wave.evaluate("v_dot2_bf16_bf16 v0, v1, 2.0, 1.0", {0, 0x40403f80}), 0x4110U);
  EXPECT_EQ(wave.evaluate("v_dot2_f16_f16 v0, v1, 2.0, 1.0", {0, 0x42003c00}), 0x4880U);
  // The same with an output modifier: 2 × 0.125 + 2 × 0.25.
  EXPECT_EQ(wave.evaluate("v_dot2_f32_bf16 v0, v1, 2.0, 0 clamp", {0, 0x3e803e00}), 0x3f400000U);
  // This one takes the constant in its low half only.
  EXPECT_EQ(wave.evaluate("v_dot2_f32_f16 v0, v1, 2.0, 0", {0, 0x42003c00}), 0x40000000U);
}

TEST(Instructions, GiveTheManualsValues) {
  struct Case {
    const char *architecture;
    const char *text;
    std::vector<uint32_t> registers;
    uint32_t expected;
  };
  const std::vector<Case> cases{
      {"gfx942", "v_add_u16_e32 v0, v1, v2", {0xaaaa0000, 0x1ffff, 3}, 2},
      {"gfx1201", "v_add_nc_u16 v0.l, v1.l, v2.l", {0xaaaa0000, 0x1ffff, 3}, 0xaaaa0002},
      {"gfx1201", "v_add_f16_e32 v0.h, 1.0, v1.h", {0x1234, 0x40000000}, 0x42001234},
      {"gfx942",
       "v_add_u32_sdwa v0, sext(v1), v2 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_3 "
       "src1_sel:WORD_1",
       {0x11223344, 0xfe000000, 0x00050000},
       0x11220344},
      {"gfx942", "v_perm_b32 v0, v1, v2, v3", {0, 0x87654321, 0x0fedcba9, 0x0c0b0400}, 0x00ff21a9},
      {"gfx942",
       "v_pk_add_f16 v0, v1, 1.0 op_sel:[1,0] op_sel_hi:[0,0] neg_hi:[1,0]",
       {0, 0x42004000},
       0xbc004400},
      {"gfx942", "v_pk_mov_b32 v[0:1], v[2:3], v[2:3] op_sel:[1,0]", {0, 0, 5, 7}, 7},
      {"gfx942",
       "v_fma_mix_f32 v0, -v1, v1, v2 op_sel:[1,0,0] op_sel_hi:[1,1,0]",
       {0, 0x42004000, 0x3f800000},
       0xc0a00000},
      {"gfx942", "v_fma_mixhi_f16 v0, v1, v1, 0", {0x1234, 0x40000000}, 0x44001234},
      // 1.5 · (1 + 2^-10) is a tie in f16, and the smallest subnormal must break it downwards.
      {"gfx1201", "v_fma_f16 v0.l, v1.l, v2.l, v3.l", {0, 0x4e00, 0x3c01, 0x8001}, 0x4e01},
      {"gfx942", "v_mul_f32_e64 v0, v1, v1 clamp", {0, 0x40000000}, 0x3f800000},
      {"gfx942", "v_add_f32_e64 v0, v1, v1 clamp", {1, 0x7fc00000}, 0},
      {"gfx942", "v_max_f32_e32 v0, v1, v2", {0, 0x7fc00000, 0xbf800000}, 0xbf800000},
      {"gfx1201", "v_maximum_f32 v0, v1, v2", {0, 0x7fc00000, 0xbf800000}, 0x7fc00000},
      {"gfx942", "v_cvt_i32_f32_e32 v0, v1", {0, 0x7f800000}, 0x7fffffff},
      {"gfx950",
       "v_bitop3_b32 v0, v1, v2, v3 bitop3:0xca",
       {0, 0xff00ff00, 0x12345678, 0x9abcdef0},
       0x12bc56f0},
      {"gfx950", "v_cvt_pk_bf16_f32 v0, v1, v2", {0, 0x3f808000, 0x3f818000}, 0x3f823f80},
      {"gfx942", "v_cvt_f32_fp8_sdwa v0, v1 src0_sel:BYTE_1", {0, 0x4000}, 0x3f800000},
      {"gfx1201", "v_cvt_f32_fp8_e64 v0, v1 byte_sel:2", {0, 0x400000}, 0x40000000},
      {"gfx1201", "v_cvt_pk_f32_bf8_e32 v[0:1], v1.h", {0, 0x00bc0000}, 0xbf800000},
      {"gfx1201", "v_cvt_pk_f32_bf8_e64 v[0:1], v1.h op_sel:[1,0]", {0, 0x00bc0000}, 0xbf800000},
      {"gfx950",
       "v_cvt_scalef32_pk_f16_fp4 v0, v1, v2 op_sel:[1,1,0]",
       {0, 0xa3000000, 0x40ffffff},
       0xc4004600},
      {"gfx90a", "v_mac_f32_e32 v0, v1, v2", {0, 0x00000001, 0x7e800000}, 0},
      {"gfx1201",
       "v_dot4_i32_iu8 v0, v1, v2, 1 neg_lo:[1,0,0]",
       {0, 0xff, 0xff},
       static_cast<uint32_t>(-254)},
      {"gfx1201", "v_dual_mov_b32 v1, v2 :: v_dual_add_nc_u32 v0, 1, v1", {0, 10, 20}, 11},
      {"gfx942", "v_exp_f32_e32 v0, v1", {0, 0x40400000}, 0x41000000},
      // The approximate functions take and give no subnormals.
      {"gfx942", "v_exp_f32_e32 v0, v1", {0, 0xc3020000}, 0},
      {"gfx942", "v_log_f32_e32 v0, v1", {0, 1}, 0xff800000},
      {"gfx942", "v_rcp_f32_e32 v0, v1", {0, 0x7f000000}, 0},
      {"gfx942", "v_rsq_f16_e32 v0, v1", {0, 0x4400}, 0x3800},
      {"gfx942", "v_sin_f32_e32 v0, v1", {0, 0x3f400000}, 0xbf800000},
      {"gfx942", "v_cos_f32_e32 v0, v1", {1, 0x3e800000}, 0},
      {"gfx942", "v_fract_f32_e32 v0, v1", {0, 0x8f000000}, 0x3f7fffff},
      {"gfx942", "v_frexp_exp_i32_f32_e32 v0, v1", {0, 0x41000000}, 4},
      {"gfx942", "v_cvt_pkrtz_f16_f32 v0, v1, v2", {0, 0x3f803fff, 0xc9000000}, 0xfbff3c01},
      {"gfx1100", "v_cvt_pk_norm_i16_f32 v0, v1, v2", {0, 0x40000000, 0xc0000000}, 0x80017fff},
      {"gfx1100", "v_dot8_i32_iu4 v0, v1, v2, 0 neg_lo:[1,0,0]", {0, 0xf2, 0xff}, 15},
      {"gfx942", "v_dot4_u32_u8 v0, v1, v1, v2 clamp", {0, 0xff, 0xffffff00}, 0xffffffff},
      {"gfx942", "v_lerp_u8 v0, v1, v2, v3", {0, 0xff0101, 0xff0202, 0x000100}, 0xff0201},
      {"gfx1201", "v_swap_b16 v0.h, v1.l", {0x11112222, 0x33334444}, 0x44442222},
      // An output factor counts only where there is no IEEE mode.
      {"gfx1100", "v_add_f32_e64 v0, 1.0, 1.0 mul:4", {0}, 0x40000000},
      {"gfx1201", "v_add_f32_e64 v0, 1.0, 1.0 mul:4", {0}, 0x41000000},
      // 1 and 464, which is a tie below the NaN of OCP's format, and is past FNUZ's largest value.
      {"gfx950",
       "v_cvt_pk_fp8_f32 v0, v1, v2 op_sel:[0,0,1]",
       {0x1234, 0x3f800000, 0x43e80000},
       0x7e381234},
      {"gfx942", "v_cvt_pk_fp8_f32 v0, v1, v2", {0x12340000, 0x3f800000, 0x43e80000}, 0x12348040},
      {"gfx950",
       "v_cvt_scalef32_pk_fp4_f32 v0, v1, v2, 2.0 op_sel:[0,0,0,1]",
       {0x11223344, 0x40a00000, 0xc2000000},
       0x11f43344},
      {"gfx950", "v_cvt_scalef32_f16_fp8 v0, v1, 2.0 op_sel:[1,0,1]", {0x1234, 0x3800}, 0x40001234},
  };
  for (const Case &each : cases)
    EXPECT_EQ(TestWave(each.architecture).evaluate(each.text, each.registers), each.expected)
        << each.text;
}

TEST(Instructions, FollowTheFloatMode) {
  TestWave test("gfx1100");
  const std::vector<uint32_t> subnormal{0, 0x00400000};
  EXPECT_EQ(test.evaluate("v_mul_f32_e32 v0, 2.0, v1", subnormal), 0x00800000U);
  test.run("s_denorm_mode 12");
  EXPECT_EQ(test.evaluate("v_mul_f32_e32 v0, 2.0, v1", subnormal), 0U);
  EXPECT_EQ(test.evaluate("v_max_f32_e32 v0, v1, v1", subnormal), 0U);
  EXPECT_EQ(test.evaluate("v_mov_b32_e32 v0, v1", subnormal), 0x00400000U);

  // Each type has its own rounding, and the host's is left as it was.
  const std::vector<uint32_t> tiny{0, 0x30000000, 0x3f800001};
  test.run("s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 1");
  EXPECT_EQ(test.evaluate("v_add_f32_e32 v0, 1.0, v1", tiny), 0x3f800001U);
  EXPECT_EQ(test.evaluate("v_cvt_f16_f32_e32 v0.l, v2", tiny), 0x3c00U);
  test.run("s_round_mode 0x4");
  EXPECT_EQ(test.evaluate("v_cvt_f16_f32_e32 v0.l, v2", tiny), 0x3c01U);
  EXPECT_EQ(TestWave("gfx1100").evaluate("v_add_f32_e32 v0, 1.0, v1", tiny), 0x3f800000U);
  test.run("s_getreg_b32 s0, hwreg(HW_REG_MODE, 0, 8)");
  EXPECT_EQ(test.wave.readRegisters(0, 1), 0xc4U);

  test.run("s_setreg_imm32_b32 hwreg(HW_REG_MODE, 23, 1), 1");
  EXPECT_EQ(test.evaluate("v_cvt_f16_f32_e32 v0.l, v1", {0, 0x4f000000}), 0x7bffU);
  EXPECT_EQ(test.evaluate("v_cvt_f16_f32_e32 v0.l, v1", {0, 0x7f800000}), 0x7c00U);
}

/// LLVM's expansion of an f32 division, with the numerator in v1 and the denominator in v2.
TEST(Instructions, TheDivisionSequenceRoundsCorrectlyOverTheWholeRange) {
  TestWave test("gfx942");
  // NOLINTNEXTLINE(bugprone-random-generator-seed): the test must be repeatable
  std::mt19937 engine(1);
  auto draw = [&] {
    // Shifting makes subnormals and zeros common.
    return static_cast<uint32_t>(engine() % 8 == 0 ? engine() >> engine() % 33 : engine());
  };
  for (int round = 0; round < 1000; ++round) {
    std::ranges::generate(test.wave.vector(1), draw);
    std::ranges::generate(test.wave.vector(2), draw);
    for (const char *text :
         {"v_div_scale_f32 v3, s[0:1], v2, v2, v1", "v_div_scale_f32 v4, vcc, v1, v2, v1",
          "v_rcp_f32_e32 v5, v3", "v_fma_f32 v6, -v3, v5, 1.0", "v_fma_f32 v5, v6, v5, v5",
          "v_mul_f32_e32 v6, v4, v5", "v_fma_f32 v7, -v3, v6, v4", "v_fma_f32 v6, v7, v5, v6",
          "v_fma_f32 v3, -v3, v6, v4", "v_div_fmas_f32 v3, v3, v5, v6",
          "v_div_fixup_f32 v0, v3, v2, v1"})
      test.run(text);
    for (uint32_t lane = 0; lane < test.lanes; ++lane) {
      auto valueOf = [&](int number) {
        return std::bit_cast<float>(test.wave.vector(number)[lane]);
      };
      const float quotient = valueOf(1) / valueOf(2);
      ASSERT_TRUE(std::isnan(quotient) ? std::isnan(valueOf(0)) : valueOf(0) == quotient)
          << std::hexfloat << valueOf(1) << " / " << valueOf(2) << " gave " << valueOf(0);
    }
  }
}

TEST(Instructions, SixBitFloatsSurviveARoundTrip) {
  TestWave test("gfx950");
  const std::vector<uint32_t> packed{0x12345678, 0x9abcdef0, 0x0fedcba9,
                                     0x87654321, 0xdeadbeef, 0x600dcafe};
  test.evaluate("v_cvt_scalef32_pk32_f16_bf6 v[16:31], v[0:5], 4.0", packed);
  // The first element is 0x38, which is -8 in E3M2.
  EXPECT_EQ(test.wave.vector(16)[0] & 0xffff, 0xd000U);
  test.run("v_cvt_scalef32_pk32_bf6_f16 v[8:13], v[16:31], 4.0");
  for (size_t word = 0; word < packed.size(); ++word)
    EXPECT_EQ(test.wave.vector(8 + word)[5], packed[word]);
}

TEST(Instructions, WhatTheHardwareCannotDoIsAFailure) {
  EXPECT_THAT([] { TestWave("gfx942").run("v_lshl_add_u64 v[0:1], 1, 5, 0"); },
              stopsWith(Verdict::Mismatch, "more than 4"));
  EXPECT_EQ(TestWave("gfx942").evaluate("v_lshl_add_u64 v[0:1], 1, 4, 0", {}), 16U);
  EXPECT_THAT([] { TestWave("gfx950").evaluate("ds_read_b64_tr_b16 v[0:1], v0", {4}); },
              stopsWith(Verdict::Mismatch, "multiple of 8"));
  EXPECT_NO_THROW(TestWave("gfx950").evaluate("ds_read_b64_tr_b16 v[0:1], v0", {8}));
}

TEST(Instructions, AHalfLoadClearsTheOtherHalfOnlyWithEcc) {
  for (const auto &[architecture, expected] :
       {std::pair("gfx90a", 0x56780000U), {"gfx1100", 0x56781234U}}) {
    TestWave test(architecture);
    test.evaluate("ds_store_b32 v1, v2", {0, 0, 0x5678});
    EXPECT_EQ(test.evaluate("ds_load_u16_d16_hi v0, v1", {0x1234}), expected);
  }
}

TEST(Instructions, InactiveLanesKeepTheirValuesAndCompareFalse) {
  TestWave test("gfx942");
  test.wave.setExec(0b101);
  EXPECT_EQ(test.evaluate("v_mov_b32_e32 v0, 7", {3}), 3U);
  EXPECT_EQ(test.wave.vector(0)[2], 7U);
  test.run("v_cmp_ne_u32_e32 vcc, 0, v0");
  EXPECT_EQ(test.wave.readRegisters(vccRegister, 2), 0b101U);
}

TEST(Instructions, UnknownSyntaxIsNamedAsUnsupported) {
  for (const auto &[text, name] :
       {std::pair("v_cubeid_f32 v0, v1, v2, v3", "the instruction v_cubeid_f32"),
        std::pair("v_add_u32_e64 v0, v1, v2 mul:2", "the output modifier"),
        std::pair("v_mfma_f64_4x4x4_4b_f64 v[0:1], v[2:3], v[4:5], 0 neg:[1,0,0]",
                  "the modifier neg"),
        std::pair("s_getreg_b32 s0, hwreg(HW_REG_HW_ID)", "HW_REG_HW_ID"),
        std::pair("v_mul_lo_u32 v0, v1, v2 clamp", "the modifier clamp"),
        std::pair("s_mov_b32 s0, src_execz", "the operand src_execz"),
        std::pair(".long 0xdeadbeef", "0xdeadbeef")})
    EXPECT_THAT([&] { TestWave("gfx942").run(text); }, stopsWith(Verdict::Unsupported, name));
}

class BufferInstructions : public testing::Test {
protected:
  /// Points s[0:3] at `data`, with a descriptor that claims `bytes`.
  void describe(uint32_t bytes) {
    test.wave.writeRegisters(0, 2, base);
    test.wave.writeRegisters(2, 1, bytes);
    test.wave.writeRegisters(3, 1, 0x27000);
  }

  TestWave test{"gfx942"};
  std::array<uint32_t, 3> data{10, 20, 30};
  uint64_t base =
      test.global.add(std::make_unique<InputMemory>("data", std::as_bytes(std::span(data))));
};

TEST_F(BufferInstructions, AccessesPastTheDescriptorReadZeroWithoutFaulting) {
  describe(12);
  EXPECT_EQ(test.evaluate("buffer_load_dwordx2 v[0:1], v2, s[0:3], 0 offen offset:4", {1, 1, 4}),
            30U);
  EXPECT_EQ(test.wave.vector(1)[0], 0U);
  EXPECT_EQ(test.evaluate("buffer_load_dword v0, v0, s[0:3], 0 offen", {0x80000000}), 0U);
  EXPECT_NO_THROW(test.evaluate("buffer_store_dword v0, v0, s[0:3], 0 offen", {0x80000000}));
}

TEST_F(BufferInstructions, AnOversizedDescriptorDoesNotHideAnOverrun) {
  describe(64);
  EXPECT_THAT([&] { test.evaluate("buffer_load_dword v0, v0, s[0:3], 0 offen", {12}); },
              stopsWith(Verdict::OutOfBounds, "offset 12 of data"));
}

TEST_F(BufferInstructions, OnlyRawDescriptorsAreModelled) {
  describe(12);
  for (uint32_t flags : {0U, 0x827000U}) {
    test.wave.writeRegisters(3, 1, flags);
    EXPECT_THAT([&] { test.evaluate("buffer_load_dword v0, v0, s[0:3], 0 offen", {0}); },
                stopsWith(Verdict::Unsupported, "descriptors"));
  }
}

TEST_F(BufferInstructions, AWidenedLoadGetsPoisonPastTheEnd) {
  describe(0);
  EXPECT_EQ(test.evaluate("global_load_dwordx2 v[0:1], v2, s[0:1]", {0, 0, 8}), 30U);
  EXPECT_EQ(test.wave.vector(1)[0], poisonWord);
  EXPECT_THAT([&] { test.evaluate("global_load_dword v0, v0, s[0:1] offset:-4", {0}); },
              stopsWith(Verdict::OutOfBounds, "offset -4"));
}

TEST(Instructions, SharedMemoryStartsPoisonedAndIsBoundsChecked) {
  TestWave test("gfx1201");
  EXPECT_EQ(test.evaluate("ds_load_b32 v0, v0 offset:60", {0}), poisonWord);
  EXPECT_THAT([&] { test.evaluate("ds_store_b32 v0, v0 offset:62", {0}); },
              stopsWith(Verdict::OutOfBounds, "shared memory"));
  EXPECT_THAT([&] { test.evaluate("ds_load_b32 v0, v0", {0xfffffffc}); },
              stopsWith(Verdict::OutOfBounds, "shared memory"));
  // An address this far off is a mask.
  EXPECT_NO_THROW(test.evaluate("ds_store_b32 v0, v0", {0xf00000}));
  EXPECT_EQ(test.evaluate("ds_load_b32 v0, v0", {0xf00000}), 0U);
}

} // namespace
} // namespace tilecheck::emulator
