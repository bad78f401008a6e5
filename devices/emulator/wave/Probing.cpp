#include "devices/emulator/wave/Probing.h"

#include "devices/emulator/checkers/UndefinedUses.h"
#include "devices/emulator/isa/Program.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace tilecheck::emulator {
namespace {

constexpr std::array<uint32_t, 6> extremes{0,          ~uint32_t{0}, 0x80808080,
                                           0x7f7f7f7f, 0x7b7b7b7b,   0xfbfbfbfb};
constexpr uint32_t fixedProbes = extremes.size() + 4;

uint32_t randomValue(uint32_t probe, RegisterId id, uint32_t lane) {
  // Lanes 16 apart get the same value, as RDNA3 requires of matrix inputs.
  uint32_t value = (probe << 20 | id << 4 | lane % 16) * 0x9e3779b1;
  value = (value ^ value >> 15) * 0x85ebca6b;
  return value ^ value >> 13;
}

/// Widens the mask `varied` to cover the whole of each number in which it has a bit.
uint32_t widenToNumbers(uint32_t varied, RegisterUse use) {
  const uint32_t number = use.numberBits == 16 ? 0xffff : ~uint32_t{0};
  if (use.numberBits != 0)
    for (const uint32_t field : {number & use.bits, ~number & use.bits})
      varied |= varied & field ? field : 0;
  return varied;
}

class Prober {
public:
  Prober(Wave &wave, const Instruction &instruction)
      : wave(wave), instruction(instruction), lanes(wave.lanesOf(instruction)), next(wave.next) {
    watched.reserve(instruction.uses.reads.size() + instruction.uses.writes.size());
    for (const RegisterUse &use : instruction.uses.reads)
      if (const uint64_t undefined = wave.undefined.lanesIn(use, lanes)) {
        sources.push_back({use.id, undefined});
        watch(use.id);
      }
    for (const RegisterUse &use : instruction.uses.writes)
      watch(use.id).isResult = true;
  }

  void run() {
    probe();
    instruction.handler(wave, instruction);
    record();
  }

  void probe() {
    const Instruction *firstTarget = nullptr;
    wave.isProbing = true;
    // The extremes fill all inputs alike, and so cancel in a sum or an exclusive or. An instruction
    // with more inputs than these works on floats or matrix elements, which are undefined as a
    // whole.
    constexpr size_t maxSingledOut = 6;
    const uint32_t singled =
        sources.size() > 1 && sources.size() <= maxSingledOut ? sources.size() : 0;
    const uint32_t probes = isBitwise() ? 2 : fixedProbes + singled + instruction.effects.compares;
    for (uint32_t probe = 0; probe < probes; ++probe) {
      if (probe < fixedProbes)
        fill(probe);
      else if (probe < fixedProbes + singled)
        fillOnly(sources[probe - fixedProbes].id);
      else
        fillWithOtherOperand();
      instruction.handler(wave, instruction);
      if (probe > 0 && wave.next != firstTarget)
        reportUndefined("decides a branch", wave.placeAt(instruction), originsFor(1)[0]);
      firstTarget = wave.next;
      compareAndRestore(probe == 0);
    }
    wave.isProbing = false;
  }

  std::vector<VariedBits> variedResults() const {
    std::vector<VariedBits> results;
    for (const Watched &each : watched)
      if (each.isResult)
        results.push_back({each.id, each.varied});
    return results;
  }

private:
  struct Source {
    RegisterId id;
    /// The lanes in which the register has an undefined bit that the instruction reads.
    uint64_t lanes;
  };

  struct Watched {
    RegisterId id;
    bool isResult;
    Lanes before, undefined, first, varied;
  };

  /// Whether the undefined bits are only moved, ANDed or ORed. The first two probes, all zeros and
  /// all ones, then vary every bit that any probe would.
  bool isBitwise() const {
    return isBitwiseWithControl(instruction, [&](RegisterId id) {
      return std::ranges::count(sources, id, &Source::id) == 0;
    });
  }

  Watched &watch(RegisterId id) {
    if (const auto known = std::ranges::find(watched, id, &Watched::id); known != watched.end())
      return *known;
    Watched &added = watched.emplace_back(id);
    const std::span<uint32_t> words = wave.wordsOf(id);
    std::ranges::copy(words, added.before.begin());
    wave.undefined.readBits(id, added.undefined);
    return added;
  }

  template <typename Value>
  void fill(const Watched &each, Value value) {
    const std::span<uint32_t> words = wave.wordsOf(each.id);
    for (uint32_t lane = 0; lane < words.size(); ++lane)
      words[lane] =
          (each.before[lane] & ~each.undefined[lane]) | (value(lane) & each.undefined[lane]);
  }

  void fill(uint32_t probe) {
    for (const Watched &each : watched)
      if (probe < extremes.size())
        fill(each, [value = extremes[probe]](uint32_t) { return value; });
      else
        fill(each, [probe, id = each.id](uint32_t lane) { return randomValue(probe, id, lane); });
  }

  void fillOnly(RegisterId id) {
    for (const Watched &each : watched)
      fill(each, [&](uint32_t) { return each.id == id ? ~uint32_t{0} : 0; });
  }

  /// For a comparison, fills undefined bits from the other operand. The fixed probe values are
  /// unlikely ever to make the two operands equal.
  void fillWithOtherOperand() {
    const std::span sides = std::span(instruction.operands).last(2);
    for (size_t side = 0; side < 2; ++side) {
      const Operand &own = sides[side];
      for (unsigned word = 0; own.isRegister() && word < own.count; ++word) {
        const auto each = std::ranges::find(watched, own.id() + word, &Watched::id);
        Lanes storage;
        const Lanes &other = wave.read(
            sides[1 - side],
            std::min<unsigned>(word, sides[1 - side].isVector() ? sides[1 - side].count - 1 : 1),
            storage);
        if (each != watched.end())
          fill(*each, [&](uint32_t lane) { return other[lane] << own.shift; });
      }
    }
  }

  void compareAndRestore(bool isFirst) {
    for (Watched &each : watched) {
      const std::span<uint32_t> words = wave.wordsOf(each.id);
      if (isFirst)
        std::ranges::copy(words, each.first.begin());
      for (size_t lane = 0; lane < words.size(); ++lane)
        each.varied[lane] |= words[lane] ^ each.first[lane];
      std::copy_n(each.before.begin(), words.size(), words.begin());
    }
    wave.next = next;
  }

  /// For each of `wanted`, finds the origin of an undefined input in that lane, or else in any
  /// lane. Prefers an origin in memory, which is more informative than the unwritten part of a
  /// register.
  std::array<Origin, maxLanes> originsFor(uint64_t wanted) const {
    const Place reader = wave.placeAt(instruction);
    std::array<Origin, maxLanes> origins;
    std::optional<Origin> inAnyLane;
    uint64_t found = 0;
    uint64_t foundInMemory = 0;
    for (const Source &source : sources) {
      const bool isUniform = isScalar(source.id);
      const uint64_t own = isUniform ? wanted : source.lanes & wanted;
      forEachLaneIn(own & ~foundInMemory, [&](uint32_t lane) {
        origins[lane] = wave.undefined.originOf(source.id, isUniform ? 0 : lane, reader);
        foundInMemory |= uint64_t{origins[lane].cause != OriginKind::UnwrittenRegister} << lane;
      });
      found |= own;
      if (!inAnyLane || inAnyLane->cause == OriginKind::UnwrittenRegister)
        inAnyLane = wave.undefined.originOf(source.id, std::countr_zero(source.lanes), reader);
    }
    forEachLaneIn(wanted & ~found, [&](uint32_t lane) { origins[lane] = *inAnyLane; });
    return origins;
  }

  void branchOnUndefined(uint64_t undecided, const Origin &origin) {
    auto guarded = wave.code().arithmeticGuardedBy(instruction);
    if (!guarded) {
      Place place = wave.placeAt(instruction);
      place.lane = static_cast<int8_t>(std::countr_zero(undecided));
      reportUndefined("decides which lanes take a branch", place, origin);
    }
    if (!guarded->all.empty())
      wave.undefinedBranches.enter(std::move(*guarded), undecided, origin, wave.undefined);
  }

  void record() {
    // Collect all origins before updating any, since a result may also be an input.
    uint64_t variedLanes = 0;
    for (const Watched &each : watched)
      for (uint32_t lane = 0; each.isResult && lane < maxLanes; ++lane)
        variedLanes |= static_cast<uint64_t>(each.varied[lane] != 0) << lane;
    if (variedLanes == 0) {
      for (const RegisterUse &use : instruction.uses.writes)
        wave.undefined.define(use, lanes);
      return;
    }
    const std::array<Origin, maxLanes> origins = originsFor(variedLanes & (lanes | 1));
    for (const RegisterUse &use : instruction.uses.writes) {
      const Watched &result = watch(use.id);
      if (!isScalar(use.id)) {
        forEachLaneIn(lanes, [&](uint32_t lane) {
          // A bit that the probes miss would get a skipped workgroup's value judged as wrong.
          const bool isSkipped =
              result.varied[lane] != 0 && origins[lane].cause == OriginKind::NotSampled;
          const uint32_t varied =
              (isSkipped ? use.bits : widenToNumbers(result.varied[lane], use)) & use.bits;
          wave.undefined.set(use.id, lane,
                             varied | (wave.undefined.bitsOf(use.id, lane) & ~use.bits),
                             varied != 0 ? &origins[lane] : nullptr);
        });
        continue;
      }
      uint32_t varied = widenToNumbers(result.varied[0], use);
      if (varied != 0 && use.id / 2 == scalarId(execRegister) / 2)
        branchOnUndefined(uint64_t{std::exchange(varied, 0)} << 32 * (use.id % 2), origins[0]);
      wave.undefined.set(use.id, 0, varied, varied != 0 ? origins.data() : nullptr);
    }
  }

  Wave &wave;
  const Instruction &instruction;
  uint64_t lanes;
  const Instruction *next;
  /// The inputs that have undefined bits.
  std::vector<Source> sources;
  std::vector<Watched> watched;
};

} // namespace

std::vector<VariedBits> probeResults(Wave &wave, const Instruction &instruction) {
  Prober prober(wave, instruction);
  prober.probe();
  return prober.variedResults();
}

void runOnUndefined(Wave &wave, const Instruction &instruction) { Prober(wave, instruction).run(); }

} // namespace tilecheck::emulator
