// The table of instructions, keyed by canonical mnemonic. Each instruction file adds its entries.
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
  /// Matrix products with a separate float format for each input, and optional scales.
  AnySmallFloat,
  /// Other MFMAs, which can broadcast a block of A and move the lanes of B.
  Mfma,
  /// Sparse matrix products.
  Sparse,
  /// Conversions from one byte, or one half, of their first input.
  FromByte,
  FromHalf,
  /// Conversions that write one byte of their result.
  ToByte,
  Permute,
  Swizzle,
  Memory,
  /// Direct-to-LDS loads.
  Fill,
  Atomic,
};

struct Opcode {
  Family family = Family::Plain;
  Handler handler = nullptr;
  Compute compute = nullptr;
  /// One format for each operand, results first. May be empty if all constants are plain integers.
  std::vector<Format> formats;
  /// The result is also the last input.
  bool accumulates = false;
  /// A 16-bit result preserves the register's other half, even on generations that usually clear
  /// it.
  bool keepsOtherHalf = false;
  /// `clamp` limits a float result to [0, 1]. A saturating integer instruction has a separate entry
  /// instead, with " clamp" after its name.
  FloatTypes floats;
  /// The first two inputs each hold two numbers, even if their format (used for constants) is
  /// 16-bit.
  bool takesPairs = false;
  /// Bit i says that operand i is data that a store writes.
  uint8_t storedOperands = 0;
  /// Bit i says that operand i is left out of the instruction's register uses.
  uint8_t ignoredOperands = 0;
  Effects effects;
  /// A faster form of `storeValue` with `compute`, for a result that fills one vector register.
  Handler storeWholeRegister = nullptr;
  /// A faster form still. Bit i of `halfInputs` says that it takes 16 bits as input i.
  RegisterOperation::Function onRegisters = nullptr;
  uint8_t halfInputs = 0;

  bool readsLowHalf(size_t operand) const {
    return (!takesPairs || operand > 2) && !formats.empty() && isNarrow(formats[operand]);
  }
};

using OpcodeTable = std::unordered_map<std::string, Opcode>;

const OpcodeTable &opcodes();

void addControl(OpcodeTable &table);
void addScalarAlu(OpcodeTable &table);
void addVectorInteger(OpcodeTable &table);
void addVectorFloat(OpcodeTable &table);
void addVectorConversions(OpcodeTable &table);
void addElementaryFunctions(OpcodeTable &table);
void addDotProducts(OpcodeTable &table);
void addFloatModes(OpcodeTable &table);
void addVectorCompare(OpcodeTable &table);
void addTransfers(OpcodeTable &table);
void addAtomics(OpcodeTable &table);
void addLaneMoves(OpcodeTable &table);
void addSmallFloatConversions(OpcodeTable &table);
void addMatrix(OpcodeTable &table);
void addSparseMatrix(OpcodeTable &table);

/// Handlers that store the result of `Instruction::compute`. In order, they write: a value to the
/// first operand; a value, and a lane mask to the second operand; only a lane mask; and a lane mask
/// to both the first operand and EXEC.
[[gnu::noinline]] void storeValue(Wave &wave, const Instruction &instruction);
void storeValueAndFlags(Wave &wave, const Instruction &instruction);
void storeFlags(Wave &wave, const Instruction &instruction);
void storeFlagsAndExec(Wave &wave, const Instruction &instruction);
/// `storeValue` for an instruction that has a RegisterOperation.
void runRegisterOperation(Wave &wave, const Instruction &instruction);
/// `storeValue` and `storeFlags` under DPP.
void storeShuffled(Wave &wave, const Instruction &instruction);
void storeShuffledFlags(Wave &wave, const Instruction &instruction);
/// The handlers of a packed or dual instruction. The second is faster, and is right if the second
/// half does not read what the first writes.
void storeBothHalves(Wave &wave, const Instruction &instruction);
void storeHalvesInTurn(Wave &wave, const Instruction &instruction);
/// The `compute` of a float instruction with an output modifier. `halves[0]` is the instruction
/// without it.
void computeModified(const Wave &wave, const Instruction &instruction, VectorResult &result);

} // namespace tilecheck::emulator
