// Builds a whole-wave handler from a function of one lane's values. A `bool` parameter reads a lane
// mask. A `bool` result, or the flag of a `Flagged` result, writes a lane mask.
#pragma once

#include "devices/emulator/instructions/Opcodes.h"
#include "devices/emulator/instructions/Values.h"

namespace tilecheck::emulator {

/// The value of one input operand in every lane.
template <typename T>
class LaneSource {
public:
  LaneSource(const Wave &wave, const Operand &operand)
      : low(std::is_same_v<T, bool> ? wave.readFlags(operand, storage[0])
                                    : wave.read(operand, 0, storage[0])),
        high(sizeof(T) == 8 ? wave.read(operand, 1, storage.back()) : low) {}

  T operator[](size_t lane) const {
    return fromBits<T>(sizeof(T) == 8 ? low[lane] | uint64_t{high[lane]} << 32 : low[lane]);
  }

private:
  std::array<Lanes, sizeof(T) == 8 ? 2 : 1> storage;
  const Lanes &low, &high;
};

template <typename T>
[[gnu::always_inline]] inline void setLane(VectorResult &result, size_t lane, T value) {
  if constexpr (isFlagged<T>) {
    setLane(result, lane, value.value);
    setLane(result, lane, value.flag);
  } else if constexpr (std::is_same_v<T, bool>) {
    result.flags[lane] = value;
  } else {
    result.low[lane] = toBits(value);
    if constexpr (sizeof(T) == 8)
      result.high[lane] = toBits(value) >> 32;
  }
}

/// Sets every lane of `target` to `valueOf(lane)`, which may read that lane of `target`.
template <typename Function>
[[gnu::always_inline]] inline void storeEachLane(uint32_t lanes, Lanes &target, Function valueOf) {
  for (size_t first = 0; first < lanes; first += 32) {
    // These words stay in the host's registers.
    std::array<uint32_t, 32> words;
    for (size_t lane = 0; lane < words.size(); ++lane)
      words[lane] = toBits(valueOf(first + lane));
    std::memcpy(&target[first], words.data(), sizeof words);
  }
}

/// `input` is one of `RegisterOperation::Operands::inputs`.
template <typename T>
[[gnu::always_inline]] inline T readLane(const Lanes *registers, uint32_t input, size_t lane) {
  return fromBits<T>(registers[input / 2][lane] >> (sizeof(T) == 2 ? input % 2 * 16 : 0));
}

template <auto function>
struct VectorOp;

template <typename Result, typename... Inputs, Result (*function)(Inputs...)>
struct VectorOp<function> {
  static constexpr size_t resultCount = isFlagged<Result> ? 2 : 1;

  static void apply(uint32_t lanes, VectorResult &__restrict result,
                    const LaneSource<Inputs> &...sources) {
    forEachLane(lanes, [&](size_t lane) { setLane(result, lane, function(sources[lane]...)); });
  }

  static void compute(const Wave &wave, const Instruction &instruction, VectorResult &result) {
    [&]<size_t... input>(std::index_sequence<input...>) {
      apply(wave.lanes, result,
            LaneSource<Inputs>(wave, instruction.operands[resultCount + input])...);
    }(std::index_sequence_for<Inputs...>());
  }

  static void applyInPlace(uint32_t lanes, Lanes &target, const LaneSource<Inputs> &...sources) {
    storeEachLane(lanes, target, [&](size_t lane) { return function(sources[lane]...); });
  }

  [[gnu::flatten]] static void storeWholeRegister(Wave &wave, const Instruction &instruction) {
    if (!wave.areAllLanesActive() || (floats != FloatTypes() && !wave.mode.isDefault()))
        [[unlikely]] {
      storeValue(wave, instruction);
      return;
    }
    const Operand *operands = instruction.operands.data();
    [&]<size_t... input>(std::index_sequence<input...>) {
      applyInPlace(wave.lanes, wave.vector(operands[0].index),
                   LaneSource<Inputs>(wave, operands[1 + input])...);
    }(std::index_sequence_for<Inputs...>());
  }

  [[gnu::flatten]] static void onRegisters(Lanes *registers, uint32_t lanes,
                                           RegisterOperation::Operands operands) {
    [&]<size_t... input>(std::index_sequence<input...>) {
      storeEachLane(lanes, registers[operands.result], [&](size_t lane) {
        return function(readLane<Inputs>(registers, operands.inputs[input], lane)...);
      });
    }(std::index_sequence_for<Inputs...>());
  }

  static constexpr bool takesRegisters = sizeof...(Inputs) <= RegisterOperation::maxInputs &&
                                         ((sizeof(Inputs) == 2 || sizeof(Inputs) == 4) && ...);
  static constexpr uint8_t halfInputs = [] {
    unsigned mask = 0;
    for (unsigned input = 0; const size_t bytes : {sizeof(Inputs)...})
      mask |= unsigned{bytes == 2} << input++;
    return mask;
  }();
  static constexpr std::array inputFormats{formatFor<Inputs>()...};
  static constexpr Format resultFormat = formatFor<Result>();
  static constexpr FloatTypes floats = floatTypesOf<Result, Inputs...>();
};

class VectorTable {
public:
  explicit VectorTable(OpcodeTable &table) : table(table) {}

  template <auto function>
  Opcode &add(std::string_view name) {
    using Op = VectorOp<+function>;
    Opcode &opcode =
        add(name, Op::compute, Op::resultFormat, Op::resultCount > 1, Op::floats, Op::inputFormats);
    if constexpr (Op::resultFormat == Format::Bits32 && Op::resultCount == 1) {
      opcode.storeWholeRegister = Op::storeWholeRegister;
      if constexpr (Op::takesRegisters)
        setRegisterForm<function>(opcode);
    }
    return opcode;
  }

  template <auto function>
  static void setRegisterForm(Opcode &opcode) {
    opcode.onRegisters = VectorOp<+function>::onRegisters;
    opcode.halfInputs = VectorOp<+function>::halfInputs;
  }

private:
  [[gnu::noinline]] Opcode &add(std::string_view name, Compute compute, Format result, bool flagged,
                                FloatTypes floats, std::span<const Format> inputs) {
    Opcode opcode{
        Family::VectorAlu, result == Format::Flag ? storeFlags : storeValue, compute, {result}};
    if (flagged) {
      opcode.handler = storeValueAndFlags;
      opcode.formats.push_back(Format::Flag);
    }
    opcode.formats.insert(opcode.formats.end(), inputs.begin(), inputs.end());
    opcode.floats = floats;
    const bool floatResult = floats.result != FloatType::None;
    opcode.effects = {.results = static_cast<uint8_t>(flagged ? 2 : 1),
                      .numberBits = floatResult ? numberBitsOf(result) : uint8_t{0},
                      .compares = result == Format::Flag};
    return table[std::string(name)] = opcode;
  }

  OpcodeTable &table;
};

} // namespace tilecheck::emulator
