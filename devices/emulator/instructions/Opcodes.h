// The table of instructions, by canonical mnemonic. Each family adds its own.
#pragma once

#include "devices/emulator/wave/Wave.h"

#include <unordered_map>

namespace tilecheck::emulator {

/// Decides which modifiers an instruction may have, and what they mean.
enum class Family : uint8_t {
  /// Hints, whose operands are not even parsed.
  Ignored,
  Wait,
  Plain,
  VectorAlu,
  /// f32 arithmetic on inputs that are each f32 or f16.
  Mixed,
  /// Integer products whose inputs are each signed or unsigned.
  EitherSign,
  /// Matrix products whose inputs are each in a format of their own, and perhaps scaled.
  AnySmallFloat,
  /// Sparse matrix products.
  Sparse,
  /// Conversions from one byte, or one half, of their first input.
  FromByte,
  FromHalf,
  Permute,
  Swizzle,
  Memory,
  /// Loads that go straight to shared memory.
  Fill,
  Atomic,
};

struct Opcode {
  Family family = Family::Plain;
  Handler handler = nullptr;
  Compute compute = nullptr;
  /// One for each operand, results first. Empty where constants are plain integers.
  std::vector<Format> formats;
  /// The result is also the last input.
  bool accumulates = false;
  /// A 16-bit result leaves the other half alone even where most clear it.
  bool keepsOtherHalf = false;
  /// The result is a float, which `clamp` limits to [0, 1]. An integer instruction that saturates
  /// has an entry of its own, with " clamp" after its name.
  bool floatResult = false;
  /// Each input holds two numbers, whatever its format says of constants.
  bool takesPairs = false;
  /// Bit i says that operand i is data that a store writes.
  uint8_t storedOperands = 0;
  /// The same for operands that are not themselves read or written.
  uint8_t ignoredOperands = 0;
  Effects effects;

  bool readsLowHalf(size_t operand) const {
    return !takesPairs && !formats.empty() && isNarrow(formats[operand]);
  }
};

using OpcodeTable = std::unordered_map<std::string, Opcode>;

const OpcodeTable &opcodes();

void addControl(OpcodeTable &table);
void addScalarAlu(OpcodeTable &table);
void addVectorInteger(OpcodeTable &table);
void addVectorFloat(OpcodeTable &table);
void addVectorCompare(OpcodeTable &table);
void addTransfers(OpcodeTable &table);
void addAtomics(OpcodeTable &table);
void addLaneMoves(OpcodeTable &table);
void addSmallFloatConversions(OpcodeTable &table);
void addMatrix(OpcodeTable &table);
void addSparseMatrix(OpcodeTable &table);

/// Handlers that store what `Instruction::compute` gives: to the first operand; to it and to a lane
/// mask in the second; to a lane mask alone; and to a lane mask and EXEC.
void storeValue(Wave &wave, const Instruction &instruction);
void storeValueAndFlags(Wave &wave, const Instruction &instruction);
void storeFlags(Wave &wave, const Instruction &instruction);
void storeFlagsAndExec(Wave &wave, const Instruction &instruction);
/// `storeValue` under DPP.
void storeShuffled(Wave &wave, const Instruction &instruction);
/// The handler of an instruction with two halves.
void storeBothHalves(Wave &wave, const Instruction &instruction);
/// The `compute` of an instruction whose one "half" gives a float that is to be clamped.
void computeClamped(const Wave &wave, const Instruction &instruction, VectorResult &result);

} // namespace tilecheck::emulator
