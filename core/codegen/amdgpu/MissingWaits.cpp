#include "core/codegen/amdgpu/MissingWaits.h"

#include "core/support/Regex.h"

namespace tilecheck::tile {
namespace {

bool hasLongMfmas(const llvm::Module &module) {
  static const Regex intrinsic(R"(^llvm\.amdgcn\.mfma\..*32x32x(4(f16|bf16|i8)|64\.f8f6f4))");
  return llvm::any_of(module, [](const llvm::Function &function) {
    return intrinsic.occursIn(function.getName());
  });
}

/// LLVM looks back only 19 instructions for an MFMA, and gfx950's longest ones need 20 wait states
/// (llvm-project pull request 222040).
std::string withNopsAfterLongMfmas(const std::string &assembly) {
  static const Regex line(R"((\tv_mfma_\w*32x32x(?:4_2b|64_f8f6f4).*\n))");
  return line.replaceAll(assembly, "\\1\ts_nop 0\n");
}

/// On RDNA4, LLVM keeps one pending write for both halves of VCC. A vector write to `vcc_hi`, which
/// is a spare register in waves of 32, makes it forget a scalar write to `vcc_lo`, and the reverse.
std::string withWaitsAroundVccHi(const std::string &assembly) {
  // Leaves out s_load and s_buffer_load, which end the hazard and may be in a clause.
  static const Regex line(R"((\t(?:v_|s_[^lb]|s_l[^o]|s_b[^u])\w+ [^;\n]*\bvcc_hi\b.*\n))");
  const std::string wait = "\ts_wait_alu depctr_sa_sdst(0) depctr_va_vcc(0)\n";
  return line.replaceAll(assembly, wait + "\\1" + wait);
}

} // namespace

AssemblyPatch patchForMissingWaits(const llvm::Module &module, std::string_view chip) {
  if (chip == "gfx950" && hasLongMfmas(module))
    return withNopsAfterLongMfmas;
  return chip.starts_with("gfx12") ? withWaitsAroundVccHi : nullptr;
}

} // namespace tilecheck::tile
