// A kernel may have a trace only if other data cannot change what the checkers find, and the trace
// must then give the same bytes as a checked run.
#include "tests/devices/TestKernel.h"

#include <fmt/core.h>

#include <random>

namespace tilecheck::emulator {
namespace {

using testing::HasSubstr;

std::vector<uint32_t> randomInput(std::mt19937 &random) {
  std::vector<uint32_t> words(256);
  std::ranges::generate(words, std::ref(random));
  return words;
}

/// `code` finds each thread's word of the input in v2, and leaves its result there.
TestKernel::Traced traceOf(const std::string &code, uint32_t threads = 64) {
  std::mt19937 random(code.size());
  const std::string wait = "; s_waitcnt vmcnt(0) lgkmcnt(0);";
  return TestKernel{"gfx942",
                    "global_load_dword v2, v1, s[4:5]" + wait + code + wait +
                        "global_store_dword v1, v2, s[6:7]",
                    threads}
      .trace(randomInput(random));
}

void expectTraced(const std::string &code) {
  const TestKernel::Traced traced = traceOf(code);
  ASSERT_EQ(traced.whyNot, "") << code;
  ASSERT_THAT(traced.checked.events, testing::IsEmpty()) << code;
  EXPECT_EQ(traced.output, traced.checked.outputs.at(0)) << code;
}

TEST(Traces, AreRefusedWhereTheDataSteer) {
  for (const auto &[code, reason] : std::initializer_list<std::pair<std::string, std::string>>{
           {"v_cmp_gt_u32 vcc, 999, #; s_cbranch_vccz 1; v_add_u32 v2, 1, v2", "a branch"},
           {"v_cmp_gt_u32 vcc, 999, #; s_and_b64 exec, exec, vcc", "which lanes are active"},
           {"v_and_b32 v3, 60, #; global_load_dword v2, v3, s[4:5]", "an address"},
           {"v_readfirstlane_b32 s8, #; s_nop 7; v_readlane_b32 s9, v1, s8", "pick a lane"},
           {"v_readfirstlane_b32 s8, #; s_setreg_b32 hwreg(HW_REG_MODE, 0, 2), s8", "a branch"},
           {"v_cmp_gt_u32 vcc, 999, #; v_cndmask_b32 v2, v9, v2, vcc", "cannot vouch"},
           {"v_lshrrev_b32 v3, 8, #; v_and_b32 v3, v3, v9; v_add_u32 v2, v3, v2", "cannot vouch"},
           {"v_and_b32 v3, 0x03030303, #; v_perm_b32 v2, v9, v2, v3", "cannot vouch"},
           {"scratch_store_dword off, #, off; scratch_load_dword v3, off, off; s_waitcnt vmcnt(0);"
            "ds_write_b8 v3, v2",
            "an address"}}) {
    auto steeredBy = [&](const char *source) {
      return std::string(code).replace(code.find('#'), 1, source);
    };
    EXPECT_THAT(traceOf(steeredBy("v2")).whyNot, HasSubstr(reason)) << code;
    expectTraced(steeredBy("v0"));
  }
}

TEST(Traces, AreRefusedWhereOnlyEqualDataAvoidARace) {
  const TestKernel::Traced traced = traceOf("v_lshrrev_b32 v3, 8, v2; v_mov_b32 v4, 0;"
                                            "ds_write_b32 v4, v3",
                                            128);
  EXPECT_THAT(traced.whyNot, HasSubstr("store at one address"));
  EXPECT_EQ(traced.checked.events.at(0).verdict, Verdict::Race);
}

TEST(Traces, IgnoreLeftoverDataInTheHighWordOfAnAddressSum) {
  const std::string sum = "v_mov_b32 v5, v2; v_mov_b32 v4, 4; v_mad_u64_u32 v[6:7], s[8:9], v0, 4, "
                          "v[4:5];";
  expectTraced(sum + "global_load_dword v2, v6, s[4:5]");
  EXPECT_THAT(traceOf(sum + "v_add_u32 v2, 1, v7").whyNot, HasSubstr("cannot vouch"));
}

TEST(Traces, FollowLoadsThatAreCutShort) {
  const std::string descriptor = "s_mov_b32 s8, s4; s_mov_b32 s9, s5; s_mov_b32 s10, 202;"
                                 "s_mov_b32 s11, 0x20000;";
  const std::string sum = "; s_waitcnt vmcnt(0) lgkmcnt(0); v_add3_u32 v2, v4, v5, v7";
  expectTraced(descriptor + "buffer_load_dwordx4 v[4:7], v1, s[8:11], 0 offen" + sum);
  expectTraced("global_load_dwordx2 v[2:3], v1, s[4:5] offset:768");
  expectTraced(descriptor + "s_mov_b32 m0, 16; s_nop 1; buffer_load_dword v1, s[8:11], 0 offen lds;"
                            "s_waitcnt vmcnt(0); ds_read_b32 v2, v1 offset:16");
}

TEST(Traces, LoadEveryWidthInEveryPatternOfLanes) {
  for (const char *address :
       {"v_mov_b32 v3, 8", "v_mov_b32 v3, v0", "v_mov_b32 v3, v1", "v_lshlrev_b32 v3, 1, v0",
        "v_mul_u32_u24 v3, 12, v0", "v_and_b32 v3, 0xf0, v1",
        "v_and_b32 v3, 7, v0; v_lshlrev_b32 v3, 5, v3",
        "v_and_b32 v3, 15, v0; v_lshlrev_b32 v3, 5, v3",
        "v_and_b32 v3, 31, v0; v_lshlrev_b32 v3, 4, v3"})
    for (const char *load : {"u8 v4", "i16 v4", "u16 v4", "d16_hi_b16 v4", "b32 v4", "b64 v[4:5]",
                             "b96 v[4:6]", "b128 v[4:7]"})
      for (const char *lanes : {"-1", "0x7ffffff5"})
        expectTraced(fmt::format(
            "v_mov_b64 v[4:5], 1; v_mov_b64 v[6:7], 2; {}; s_mov_b64 exec, {};"
            "global_load_{}, v3, s[4:5]; s_waitcnt vmcnt(0); s_mov_b64 exec, -1;"
            "v_mad_u32_u24 v2, v5, 3, v4; v_mad_u32_u24 v2, v6, 5, v2; v_xor_b32 v2, v7, v2",
            address, lanes, load));
}

/// Draws straight-line kernels that mix data, fixed values and undefined ones in every way that the
/// tracer tells apart.
class RandomCode {
public:
  RandomCode(std::mt19937 &random, bool isRdna) : random(random), isRdna(isRdna) {}

  std::string draw() {
    std::string code = "s_mov_b32 s8, 3; s_mov_b32 s9, 0x5040100; s_mov_b32 s10, -1;"
                       "s_mov_b32 s11, 0; v_lshlrev_b32 v10, 2, v1;";
    // v9 starts undefined.
    for (int number = 2; number < 9; ++number)
      code += below(2) ? fmt::format("global_load_b32 v{0}, v1, s[4:5] offset:{0};", number)
                       : fmt::format("v_mul_u32_u24 v{0}, 0x1234{0}, v0;", number);
    code += settle + "ds_store_b128 v10, v[2:5];" + settle + "scratch_store_b128 off, v[4:7], off;";
    for (int count = 0; count < 24; ++count)
      code += settle + instruction() + ";";
    return code + settle + fmt::format("s_mov_{} {}, -1;", maskType(), exec()) + settle +
           "global_store_b128 v10, v[2:5], s[6:7]";
  }

private:
  uint32_t below(size_t limit) { return random() % limit; }
  const char *maskType() const { return isRdna ? "b32" : "b64"; }
  const char *exec() const { return isRdna ? "exec_lo" : "exec"; }

  /// In the forms, V is a vector register, P a pair, H a half, S a scalar register, M a lane mask
  /// and N a small number.
  std::string instruction() {
    std::vector<std::string> forms{"v_mov_b32 V, V",
                                   "v_mov_b32 V, S",
                                   "v_add_f32 V, V, V",
                                   "v_fmac_f32 V, S, V",
                                   "v_and_b32 V, 0xffff, V",
                                   "v_and_b32 V, V, V",
                                   "v_and_or_b32 V, V, V, V",
                                   "v_lshl_or_b32 V, V, 16, V",
                                   "v_lshrrev_b32 V, V, V",
                                   "v_mul_lo_u32 V, V, V",
                                   "v_perm_b32 V, V, V, s9",
                                   "v_pk_add_f16 V, V, V op_sel:[1,0]",
                                   "v_fma_mixlo_f16 V, V, V, V op_sel_hi:[1,0,1]",
                                   "v_fma_mix_f32 V, V, V, V op_sel:[0,1,0] op_sel_hi:[1,1,0]",
                                   "v_cvt_f32_f16 V, V",
                                   "v_mad_u64_u32 P, M, V, V, P",
                                   "v_cmp_lt_u32 M, V, V",
                                   "v_cndmask_b32 V, V, V, M",
                                   "v_readfirstlane_b32 S, V",
                                   "v_readlane_b32 S, V, N",
                                   "v_writelane_b32 V, S, N",
                                   "v_swap_b32 V, V",
                                   "v_mov_b32_dpp V, V row_shr:1 row_mask:0xf bank_mask:0x7",
                                   "ds_bpermute_b32 V, V, V",
                                   "s_add_u32 S, S, S",
                                   "s_cmp_lt_u32 S, S; s_cmov_b32 S, S",
                                   "s_load_b32 S, s[4:5], 0x10",
                                   "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), N",
                                   "global_load_i8 V, v1, s[4:5] offset:N",
                                   "global_load_d16_hi_b16 V, v1, s[4:5] offset:N",
                                   "global_load_b64 P, v1, s[4:5] offset:N",
                                   "ds_store_b16_d16_hi v10, V offset:N",
                                   "ds_store_2addr_b32 v10, V, V offset1:2",
                                   "ds_load_2addr_b32 P, v10 offset0:3 offset1:1",
                                   "ds_load_u16_d16 V, v10 offset:N",
                                   "scratch_store_b32 off, V, off offset:4",
                                   "scratch_load_b64 P, off, off"};
    for (const char *mask : {"0", "-1", "-1", "0x55aa", "-2"})
      forms.push_back(fmt::format("s_mov_{} {}, {}", maskType(), exec(), mask));
    if (isRdna)
      forms.insert(forms.end(), {"v_mov_b16 H, H", "v_mov_b16 H, N", "v_add_f16 H, H, H",
                                 "v_dual_mov_b32 v2, V :: v_dual_add_nc_u32 v3, V, V",
                                 "v_permlanex16_b32 V, V, s8, s9"});
    else
      forms.insert(forms.end(),
                   {"v_add_u32_sdwa V, V, V dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE "
                    "src0_sel:WORD_1 src1_sel:BYTE_0",
                    "v_pk_mul_f32 P, P, P", "v_mfma_f32_16x16x4_f32 v[2:5], V, V, v[2:5]"});
    std::string text;
    const std::string &form = forms[below(forms.size())];
    for (size_t at = 0; at < form.size(); ++at)
      text += isPlaceholder(form, at) ? operand(form[at]) : std::string(1, form[at]);
    return text;
  }

  static bool isPlaceholder(const std::string &form, size_t at) {
    return std::isupper(form[at]) && (form[at - 1] == ' ' || form[at - 1] == ':') &&
           !std::isalpha(form[at + 1]);
  }

  std::string operand(char kind) {
    const uint32_t vector = below(40) == 0 ? 9 : 2 + below(7);
    switch (kind) {
    case 'V':
      return fmt::format("v{}", vector);
    case 'P':
      return fmt::format("v[{}:{}]", vector / 2 * 2, vector / 2 * 2 + 1);
    case 'H':
      return fmt::format("v{}.{}", vector, "lh"[below(2)]);
    case 'S':
      return fmt::format("s{}", 8 + below(4));
    case 'M':
      return isRdna ? "s10" : "s[10:11]";
    default:
      return std::to_string(below(4));
    }
  }

  std::mt19937 &random;
  bool isRdna;
  const std::string settle = "s_waitcnt vmcnt(0) lgkmcnt(0); s_nop 15;";
};

TEST(Traces, OfRandomCodeGiveWhatACheckedRunGives) {
  constexpr int kernels = 4000;
  int tracedCount = 0;
  for (int seed = 0; seed < kernels; ++seed) {
    std::mt19937 random(seed);
    const bool isRdna = seed % 2 == 1;
    const TestKernel kernel{isRdna ? "gfx1100" : "gfx942", RandomCode(random, isRdna).draw(), 64};
    const TestKernel::Traced traced = kernel.trace(randomInput(random));
    ASSERT_THAT(traced.whyNot, testing::Not(HasSubstr("the emulator lacks"))) << kernel.code;
    if (!traced.whyNot.empty())
      continue;
    ++tracedCount;
    ASSERT_THAT(traced.checked.events, testing::IsEmpty()) << kernel.code;
    ASSERT_EQ(traced.output, traced.checked.outputs.at(0)) << kernel.code;
  }
  EXPECT_GT(tracedCount, kernels / 2);
}

} // namespace
} // namespace tilecheck::emulator
