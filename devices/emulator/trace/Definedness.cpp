#include "devices/emulator/trace/Definedness.h"

#include <algorithm>

namespace tilecheck::emulator {

Definedness::Definedness(Wave &wave, const Instruction &instruction, uint64_t lanes,
                         const WaveTaints &taints)
    : wave(wave), instruction(instruction), lanes(lanes) {
  const std::span<const RegisterUse> reads = instruction.uses.reads;
  affected = {undefinedLanesIn(readsOfFirstWord(instruction)), undefinedLanesIn(reads)};
  auto isFixed = [&](RegisterId id) {
    return taints.of({id}, lanes) == Taint::Fixed && wave.undefined.lanesIn({id}, lanes) == 0;
  };
  if (affected[0] != 0 && isBitwiseWithControl(instruction, isFixed))
    probe(taints);
}

uint64_t Definedness::undefinedLanesIn(std::span<const RegisterUse> uses) const {
  uint64_t found = 0;
  for (const RegisterUse &use : uses)
    if (const uint64_t undefined = wave.undefined.lanesIn(use, lanes))
      found |= isScalar(use.id) ? wave.allLanes() : undefined;
  return found;
}

void Definedness::probe(const WaveTaints &taints) {
  std::vector<std::pair<RegisterId, Lanes>> saved;
  for (const RegisterUse &use : instruction.uses.reads)
    std::ranges::copy(wave.wordsOf(use.id), saved.emplace_back(use.id, Lanes()).second.begin());
  for (const uint32_t data : {uint32_t{0}, ~uint32_t{0}}) {
    for (const auto &[id, before] : saved)
      for (uint32_t lane = 0; uint32_t &word : wave.wordsOf(id)) {
        const uint32_t fixed = taints.fixedBitsOf(id, lane++);
        word = (word & fixed) | (data & ~fixed);
      }
    std::ranges::move(probeResults(wave, instruction), std::back_inserter(probed));
  }
  for (const auto &[id, before] : saved)
    std::copy_n(before.begin(), wave.wordsOf(id).size(), wave.wordsOf(id).begin());
}

uint64_t Definedness::uncertainLanes(size_t word) const {
  const RegisterUse &result = instruction.uses.writes[word];
  const uint64_t suspects = affected[word > 0];
  if (suspects == 0)
    return 0;
  uint64_t uncertain = 0;
  auto require = [&](uint32_t lane, uint32_t bits) {
    if (bits & result.bits & ~wave.undefined.bitsOf(result.id, lane))
      uncertain |= uint64_t{1} << lane;
  };
  for (const VariedBits &varied : probed)
    for (uint32_t lane = 0; varied.id == result.id && lane < wave.lanes; ++lane)
      require(lane, varied.bits[lane]);
  if (!probed.empty())
    return uncertain;
  const bool isLaneWise = instruction.compute && !isScalar(result.id) &&
                          std::ranges::none_of(instruction.operands, [](const Operand &operand) {
                            return operand.shuffle != nullptr;
                          });
  if (!isLaneWise)
    return isScalar(result.id) ? 1 : lanes;
  forEachLaneIn(suspects & lanes, [&](uint32_t lane) { require(lane, ~uint32_t{0}); });
  return uncertain;
}

} // namespace tilecheck::emulator
