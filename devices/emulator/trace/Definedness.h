// Which bits of a result are undefined can depend on the data: an undefined integer times zero is
// defined. A trace may stand for the checked runs only if no other data leave more bits undefined
// than the traced data did. That is certain in two cases:
//
// - The instruction works lane by lane, and every lane with an undefined input got a result that is
//   wholly undefined.
// - The instruction only moves, ANDs or ORs bits, under fixed control. Data of all zeros and of all
//   ones then show every bit that can be undefined.
#pragma once

#include "devices/emulator/trace/Taints.h"
#include "devices/emulator/wave/Probing.h"

namespace tilecheck::emulator {

/// For an instruction, or one half of it, that reads both data and undefined bits.
class Definedness {
public:
  /// Call before the instruction runs on `lanes`. Leaves the wave as it was.
  Definedness(Wave &wave, const Instruction &instruction, uint64_t lanes, const WaveTaints &taints);

  /// Call after it has run. Returns the lanes in which other data may leave more of the result word
  /// `instruction.uses.writes[word]` undefined.
  uint64_t uncertainLanes(size_t word) const;

private:
  void probe(const WaveTaints &taints);
  /// The lanes in which any of `uses` has an undefined bit.
  uint64_t undefinedLanesIn(std::span<const RegisterUse> uses) const;

  Wave &wave;
  const Instruction &instruction;
  uint64_t lanes;
  /// The lanes with an undefined input to the first result word, and to any other.
  std::array<uint64_t, 2> affected{};
  /// For a bitwise instruction, the bits that are undefined for some data.
  std::vector<VariedBits> probed;
};

} // namespace tilecheck::emulator
