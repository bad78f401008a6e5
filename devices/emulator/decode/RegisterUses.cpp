#include "devices/emulator/decode/RegisterUses.h"

namespace tilecheck::emulator {
namespace {

constexpr uint32_t everyBit = ~uint32_t{0};

uint32_t fieldOf(const Operand &operand, uint32_t maxWidth = 32) {
  return everyBit >> (32 - std::min<uint32_t>(operand.width, maxWidth)) << operand.shift;
}

void add(RegisterUses &uses, std::vector<RegisterUse> &list, const Operand &operand, uint32_t bits,
         uint8_t numberBits = 0) {
  for (uint16_t word = 0; operand.isRegister() && word < operand.count; ++word) {
    list.push_back({static_cast<RegisterId>(operand.id() + word), numberBits, bits});
    uses.all.add(list.back().id);
  }
}

void addImplied(RegisterUses &uses, const Effects &effects, uint32_t lanes) {
  auto addIf = [&](bool applies, std::vector<RegisterUse> &list, uint16_t index, uint32_t count) {
    if (applies)
      add(uses, list,
          {.kind = Operand::Kind::Scalar, .index = index, .count = static_cast<uint16_t>(count)},
          everyBit);
  };
  addIf(effects.readsScc, uses.reads, sccRegister, 1);
  addIf(effects.writesScc, uses.writes, sccRegister, 1);
  addIf(effects.readsVcc, uses.reads, vccRegister, lanes / 32);
  addIf(effects.writesExec, uses.writes, execRegister, lanes / 32);
}

} // namespace

RegisterUses usesOf(const Opcode &opcode, const std::vector<Operand> &operands, uint32_t lanes) {
  const Effects &effects = opcode.effects;
  RegisterUses uses;
  for (size_t index = 0; index < operands.size(); ++index) {
    const Operand &operand = operands[index];
    if (opcode.ignoredOperands >> index & 1)
      continue;
    const bool isResult = index < effects.results;
    if (isResult)
      add(uses, uses.writes, operand, operand.keepsRest ? fieldOf(operand) : everyBit,
          index == 0 ? effects.numberBits : 0);
    if (isResult && !effects.readsResults)
      continue;
    if (opcode.storedOperands >> index & 1)
      add(uses, uses.reads, operand, fieldOf(operand, 8 * effects.bytes));
    else if (!effects.computes())
      add(uses, uses.addresses, operand, everyBit);
    else
      add(uses, uses.reads, operand, fieldOf(operand, opcode.readsLowHalf(index) ? 16 : 32));
  }
  addImplied(uses, effects, lanes);
  return uses;
}

RegisterUses usesOfBoth(const std::vector<Instruction> &halves) {
  RegisterUses uses;
  for (const Instruction &half : halves)
    for (auto list : {&RegisterUses::reads, &RegisterUses::writes})
      for (const RegisterUse &use : half.uses.*list) {
        (uses.*list).push_back(use);
        uses.all.add(use.id);
      }
  return uses;
}

} // namespace tilecheck::emulator
