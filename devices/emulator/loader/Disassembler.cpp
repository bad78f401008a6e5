#include "devices/emulator/loader/Disassembler.h"

#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>

#include <memory>

namespace tilecheck::emulator {

std::vector<PrintedInstruction> disassemble(llvm::ArrayRef<uint8_t> code, uint64_t address,
                                            const std::string &architecture, uint32_t lanes) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUDisassembler();
  // Without real-true16, v0.h prints as v0.
  const std::string features =
      architecture.starts_with("gfx9") ? "" : "+real-true16,+wavefrontsize" + std::to_string(lanes);
  const std::unique_ptr<void, decltype(&LLVMDisasmDispose)> disassembler(
      LLVMCreateDisasmCPUFeatures("amdgcn-amd-amdhsa", architecture.c_str(), features.c_str(),
                                  nullptr, 0, nullptr, nullptr),
      LLVMDisasmDispose);

  constexpr uint32_t wordBytes = 4;
  std::vector<PrintedInstruction> instructions;
  std::array<char, 512> text{};
  while (code.size() >= wordBytes) {
    // LLVM 22 crashes on an instruction whose literal is cut off, so zeros follow the code.
    std::array<uint8_t, 32> window{};
    llvm::copy(code.take_front(window.size()), window.begin());
    const auto bytes = static_cast<uint32_t>(LLVMDisasmInstruction(
        disassembler.get(), window.data(), window.size(), address, text.data(), text.size()));
    if (bytes != 0 && bytes <= code.size())
      instructions.push_back({address, bytes, llvm::StringRef(text.data()).trim().str()});
    else
      instructions.push_back(
          {address, wordBytes,
           ".long 0x" + llvm::utohexstr(llvm::support::endian::read32le(code.data()), true)});
    address += instructions.back().bytes;
    code = code.drop_front(instructions.back().bytes);
  }
  return instructions;
}

} // namespace tilecheck::emulator
