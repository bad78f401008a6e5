#include "devices/emulator/instructions/Opcodes.h"

#include "devices/emulator/instructions/FloatModes.h"

namespace tilecheck::emulator {
namespace {

void writeValue(Wave &wave, const Operand &destination, const VectorResult &result) {
  wave.write(destination, 0, result.low);
  if (destination.count > 1)
    wave.write(destination, 1, result.high);
}

/// The instructions that compilers use on registers whose other bits are undefined.
void markBitwiseOperands(OpcodeTable &table) {
  auto mark = [&](uint8_t operands, std::initializer_list<const char *> names) {
    for (const char *name : names)
      table.at(name).effects.bitwiseOperands = operands;
  };
  mark(0b0011, {"v_mov_b16", "v_mov_b32", "v_mov_b64", "v_bfe_i32", "v_bfe_u32", "v_swap_b16",
                "v_swap_b32", "v_readfirstlane_b32", "v_readlane_b32", "v_writelane_b32",
                "v_permlane16_b32", "v_permlanex16_b32", "ds_swizzle_b32"});
  mark(0b0111, {"v_and_b16", "v_and_b32", "v_or_b16", "v_or_b32", "v_cndmask_b16", "v_cndmask_b32",
                "v_perm_b32", "v_alignbit_b32", "v_alignbyte_b32"});
  mark(0b0101, {"v_lshlrev_b16", "v_lshlrev_b32", "v_lshlrev_b64", "v_lshrrev_b16", "v_lshrrev_b32",
                "v_lshrrev_b64", "v_ashrrev_i16", "v_ashrrev_i32", "ds_bpermute_b32"});
  mark(0b1011, {"v_lshl_or_b32", "v_and_or_b32"});
  mark(0b1101, {"v_bfi_b32"});
  mark(0b1111, {"v_or3_b32"});
}

} // namespace

const OpcodeTable &opcodes() {
  static const OpcodeTable table = [] {
    OpcodeTable all;
    for (auto add :
         {addControl, addScalarAlu, addVectorInteger, addVectorFloat, addVectorConversions,
          addElementaryFunctions, addDotProducts, addFloatModes, addVectorCompare, addTransfers,
          addAtomics, addLaneMoves, addSmallFloatConversions, addMatrix, addSparseMatrix})
      add(all);
    markBitwiseOperands(all);
    return all;
  }();
  return table;
}

void storeValue(Wave &wave, const Instruction &instruction) {
  VectorResult result;
  computeLanes(wave, instruction, result);
  writeValue(wave, instruction.operands[0], result);
}

void runRegisterOperation(Wave &wave, const Instruction &instruction) {
  if (wave.canRunOperations()) [[likely]]
    instruction.operation.run(&wave.vector(0), wave.lanes, instruction.operation.operands);
  else
    storeValue(wave, instruction);
}

void storeValueAndFlags(Wave &wave, const Instruction &instruction) {
  VectorResult result;
  computeLanes(wave, instruction, result);
  writeValue(wave, instruction.operands[0], result);
  wave.writeScalar(instruction.operands[1], wave.packFlags(result.flags));
}

void storeFlags(Wave &wave, const Instruction &instruction) {
  VectorResult result;
  computeLanes(wave, instruction, result);
  wave.writeScalar(instruction.operands[0], wave.packFlags(result.flags));
}

void storeFlagsAndExec(Wave &wave, const Instruction &instruction) {
  VectorResult result;
  computeLanes(wave, instruction, result);
  wave.setExec(wave.packFlags(result.flags));
  wave.writeScalar(instruction.operands[0], wave.exec());
}

void storeBothHalves(Wave &wave, const Instruction &instruction) {
  std::array<VectorResult, 2> results;
  for (size_t half = 0; half < 2; ++half)
    computeLanes(wave, instruction.halves[half], results[half]);
  for (size_t half = 0; half < 2; ++half)
    writeValue(wave, instruction.halves[half].operands[0], results[half]);
}

void storeHalvesInTurn(Wave &wave, const Instruction &instruction) {
  for (const Instruction &half : instruction.halves)
    half.handler(wave, half);
}

} // namespace tilecheck::emulator
