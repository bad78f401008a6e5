// Decodes disassembled text into an executable Instruction. Some rule here must consume each
// modifier, so that none is ignored by accident.
#include "devices/emulator/decode/FastHandlers.h"
#include "devices/emulator/decode/LaneMaps.h"
#include "devices/emulator/decode/MemoryOperands.h"
#include "devices/emulator/decode/RegisterUses.h"
#include "devices/emulator/instructions/Opcodes.h"
#include "devices/emulator/instructions/Values.h"
#include "devices/emulator/isa/Program.h"
#include "devices/emulator/isa/Stop.h"
#include "devices/emulator/isa/Syntax.h"

#include <fmt/core.h>

namespace tilecheck::emulator {
namespace {

[[noreturn]] void refuse(const std::string &what) { throw Stop(Verdict::Unsupported, what); }

void stopAsUnsupported(Wave &, const Instruction &instruction) {
  throw Stop(Verdict::Unsupported, "the emulator lacks " + instruction.refusal);
}

bool isWide(Format format) {
  return format == Format::Bits64 || format == Format::Signed64 || format == Format::Double;
}

void selectField(Operand &operand, int shift, int width) {
  operand.shift = shift;
  operand.width = width;
}

/// Converts a constant to its bits in `format`, and sets the operand's sign position and
/// `isModified`.
void finalizeOperand(Operand &operand, Format format) {
  if (operand.real && isWide(format))
    operand.bits = std::bit_cast<uint64_t>(*operand.real);
  else if (operand.real && (format == Format::Half || operand.widenHalf))
    operand.bits = toBits(static_cast<Half>(static_cast<float>(*operand.real)));
  else if (operand.real)
    operand.bits = toBits(static_cast<float>(*operand.real));
  else if (format == Format::Signed64 && operand.bits >> 32 == 0)
    operand.bits = static_cast<U64>(I64{static_cast<I32>(operand.bits)});
  else if (format == Format::Double && operand.bits > 64 && operand.bits >> 32 == 0)
    // A literal is the high half of a double.
    operand.bits <<= 32;
  operand.signWord = format == Format::Double;
  if (isNarrow(format))
    operand.signBit = 0x8000;
  operand.isModified = operand.width != 32 || operand.shuffle || operand.negate || operand.absolute;
}

Instruction withHalves(std::vector<Instruction> halves) {
  const bool isDependent = std::ranges::any_of(halves[0].uses.writes, [&](const RegisterUse &use) {
    return std::ranges::count(halves[1].uses.reads, use.id, &RegisterUse::id) > 0;
  });
  return {.handler = isDependent ? storeBothHalves : storeHalvesInTurn,
          .hasOnlyOperations =
              !isDependent && std::ranges::all_of(halves, &Instruction::hasOnlyOperations),
          .uses = usesOfBoth(halves),
          .halves = std::move(halves)};
}

class Decoder {
public:
  Decoder(std::string_view text, const Generation &generation, uint32_t lanes)
      : text(text), printed(text.substr(0, text.find(' '))), name(canonicalMnemonic(printed)),
        generation(generation), lanes(lanes) {}

  Instruction run() {
    if (const auto entry = opcodes().find(name);
        entry != opcodes().end() && entry->second.family <= Family::Wait)
      return {.handler = entry->second.handler,
              .waitLimits = entry->second.family == Family::Wait ? parseWait(text) : noWaitLimits};
    if (!opcodes().contains(name) && !name.starts_with("v_pk_"))
      refuse(fmt::format("the instruction {}", name == ".long" ? text : printed));
    statement = parseStatement(text);
    clamps = take("clamp").has_value();
    resultFactor = static_cast<float>(std::max<int64_t>(takeNumber("mul"), 1)) /
                   static_cast<float>(std::max<int64_t>(takeNumber("div"), 1));
    if (take("lds") || printed.find("_lds_") != std::string_view::npos)
      name += " lds";
    Instruction instruction = name.starts_with("v_pk_") ? decodePacked() : decodeSingle();
    if (name.starts_with("v_dot2") && name.ends_with("f16"))
      placeDotConstants(instruction.compute == computeModified ? instruction.halves[0]
                                                               : instruction);
    if (!statement.modifiers.empty())
      refuse(fmt::format("the modifier {} of {}", statement.modifiers.begin()->first, printed));
    return instruction;
  }

private:
  /// On RDNA, an inline constant fills both halves of most dot products' inputs, and as a bf16 it
  /// is the top of the f32 constant. See "Inline Constants with Packed Math" in the RDNA3 manual.
  void placeDotConstants(Instruction &instruction) const {
    const bool isBrainFloat = name.ends_with("bf16");
    const bool isRdna = generation.encoding != Encoding::Gfx9;
    if (!isBrainFloat && (!isRdna || name == "v_dot2_f32_f16"))
      return;
    for (Operand &input : std::span(instruction.operands).subspan(1, 2)) {
      const auto integer = static_cast<I32>(input.bits);
      if (input.isRegister() || (!input.real && (integer == 0 || integer < -16 || integer > 64)))
        continue;
      if (isBrainFloat && (!input.real || !isRdna))
        refuse(fmt::format("this inline constant of {}", printed));
      input.bits = (isBrainFloat ? input.bits >> 16 : input.bits & 0xffff) * 0x10001;
    }
    if (Operand &addend = instruction.operands.back(); name == "v_dot2_bf16_bf16" && addend.real)
      addend.bits >>= 16;
  }

  std::optional<std::string_view> take(std::string_view modifier) {
    auto node = statement.modifiers.extract(modifier);
    return node ? std::optional(node.mapped()) : std::nullopt;
  }

  /// Consumes a list modifier such as [0,1,1], and returns it as a mask with the first entry in bit
  /// 0.
  unsigned takeBits(std::string_view modifier, unsigned otherwise = 0) {
    const std::optional<std::string_view> list = take(modifier);
    unsigned bits = list ? 0 : otherwise;
    for (size_t place = 1; list && place < list->size(); place += 2)
      bits |= static_cast<unsigned>((*list)[place] == '1') << place / 2;
    return bits;
  }

  int64_t takeNumber(std::string_view modifier) {
    return parseInteger(take(modifier).value_or("0")).value_or(0);
  }

  void takeSmallFloatModifiers(Instruction &instruction) {
    const unsigned low = takeBits("op_sel");
    const unsigned high = takeBits("op_sel_hi", ~0U);
    for (size_t input = 0; input < 2; ++input) {
      instruction.inputFormats[input] = takeNumber(input == 0 ? "cbsz" : "blgp");
      instruction.scaleBytes[input] = (low >> input & 1) | (high >> input & 1) << 1;
    }
  }

  void takeSubWord(std::string_view modifier, Operand &operand) {
    const std::string_view part = take(modifier).value_or("DWORD");
    const int width = part.starts_with("BYTE_") ? 8 : 16;
    if (part != "DWORD")
      selectField(operand, (part.back() - '0') * width, width);
  }

  const Opcode &lookUp(const std::string &key) const {
    const auto plain = opcodes().find(key);
    if (plain == opcodes().end())
      refuse(fmt::format("the instruction {}", printed));
    const bool takesOutputModifiers =
        plain->second.floats.result != FloatType::None && plain->second.handler == storeValue;
    if (resultFactor != 1 && !takesOutputModifiers)
      refuse(fmt::format("the output modifier of {}", printed));
    if (!clamps || takesOutputModifiers)
      return plain->second;
    const auto saturating = opcodes().find(key + " clamp");
    if (saturating == opcodes().end())
      refuse(fmt::format("the modifier clamp of {}", printed));
    return saturating->second;
  }

  Instruction finish(const Opcode &opcode, Instruction instruction) const {
    instruction.handler = opcode.handler;
    instruction.compute = opcode.compute;
    for (size_t index = 0; index < instruction.operands.size(); ++index) {
      Operand &operand = instruction.operands[index];
      if (!opcode.compute && (operand.negate || operand.absolute))
        refuse(fmt::format("a negated or absolute operand of {}", printed));
      finalizeOperand(operand, opcode.formats.empty() ? Format::Bits32 : opcode.formats[index]);
    }
    instruction.effects = opcode.effects;
    instruction.uses = usesOf(opcode, instruction.operands, lanes);
    instruction.floats = opcode.floats;
    chooseFastHandler(opcode, instruction);
    if ((!clamps && resultFactor == 1) || opcode.floats.result == FloatType::None)
      return instruction;
    return {.handler = opcode.handler,
            .compute = computeModified,
            .effects = opcode.effects,
            .uses = instruction.uses,
            .operands = {instruction.operands[0]},
            .halves = {instruction},
            .resultFactor = resultFactor,
            .clamps = clamps};
  }

  Instruction decodeSingle() {
    const Opcode &opcode = lookUp(name);
    Instruction instruction{.operands = std::move(statement.operands)};
    addImplied(opcode, instruction.operands);
    takeModifiers(opcode, instruction);
    // RDNA3 keeps each 16-bit accumulator element in the low half of a separate register.
    if (generation.repeatsMatrixInputs && opcode.effects.laneScope == LaneScope::All &&
        opcode.effects.numberBits == 16)
      for (Operand *sums : {&instruction.operands.front(), &instruction.operands.back()}) {
        selectField(*sums, 0, 16);
        sums->keepsRest = true;
      }
    if (name.starts_with("v_bitop3_"))
      instruction.truthTable = takeNumber("bitop3");
    if (name == "v_swap_b16")
      for (Operand &operand : instruction.operands) {
        operand.width = 16;
        operand.keepsRest = true;
      }
    // The mnemonic of a comparison does not say whether it has DPP.
    const bool hasDpp = statement.modifiers.contains("row_mask") ||
                        statement.modifiers.contains("dpp8") || printed.ends_with("_dpp");
    return finish(hasDpp ? withDpp(opcode, instruction) : opcode, instruction);
  }

  void takeModifiers(const Opcode &opcode, Instruction &instruction) {
    std::vector<Operand> &operands = instruction.operands;
    switch (opcode.family) {
    case Family::Memory:
    case Family::Fill:
    case Family::Atomic:
      takeMemoryOperands(statement, opcode, name, generation, instruction);
      break;
    case Family::EitherSign:
      instruction.signedInputs = takeBits("neg_lo") & 3;
      break;
    case Family::AnySmallFloat:
      takeSmallFloatModifiers(instruction);
      break;
    case Family::Mfma:
      instruction.broadcastSize = takeNumber("cbsz");
      instruction.broadcastBlock = takeNumber("abid");
      instruction.lanePattern = takeNumber("blgp");
      break;
    case Family::ToByte:
      selectField(operands[0], static_cast<int>(takeBits("op_sel") >> 2 & 3) * 8, 8);
      operands[0].keepsRest = true;
      break;
    case Family::Sparse:
      if (name.find("_iu") != std::string::npos)
        instruction.signedInputs = takeBits("neg_lo") & 3;
      instruction.selection = takeNumber("abid") + takeNumber("index_key");
      instruction.selection *= takeNumber("cbsz") == 0;
      break;
    case Family::FromByte:
    case Family::FromHalf: {
      const int width = opcode.family == Family::FromByte ? 8 : 16;
      const unsigned part = takeBits("op_sel") | takeNumber("byte_sel");
      selectField(operands[1], (operands[1].shift | part * width) % 32, width);
      takeSubWord("src0_sel", operands[1]);
      if (isNarrow(opcode.formats[0])) {
        selectField(operands[0], part & 4 ? 16 : 0, 16);
        operands[0].keepsRest = true;
      }
      break;
    }
    case Family::Permute:
      instruction.selection = takeBits("op_sel");
      break;
    case Family::Swizzle:
      operands.at(1).shuffle = std::make_shared<LaneMap>(takeSwizzle(statement));
      break;
    case Family::VectorAlu:
    case Family::Mixed:
      takeFields(opcode, operands);
      break;
    default:
      break;
    }
  }

  Opcode withDpp(Opcode opcode, Instruction &instruction) {
    const bool compares = opcode.handler == storeFlags;
    if ((!compares && (opcode.handler != storeValue || instruction.operands[0].count > 1)) ||
        clamps || resultFactor != 1)
      refuse(fmt::format("the instruction {}", printed));
    const LaneMap map = takeDpp(statement);
    instruction.operands[1].shuffle = std::make_shared<LaneMap>(map);
    opcode.handler = compares ? storeShuffledFlags : storeShuffled;
    // A lane that is not written keeps its old value, so the result is also an input.
    opcode.effects.readsResults = !compares;
    opcode.effects.laneScope = map.readsInactive ? LaneScope::All : LaneScope::Active;
    return opcode;
  }

  void addImplied(const Opcode &opcode, std::vector<Operand> &operands) const {
    if (opcode.accumulates && !operands.empty())
      operands.push_back(operands.front());
    if (opcode.effects.unit == Unit::Indexer)
      operands.push_back({.kind = Operand::Kind::Scalar, .index = m0Register});
    if (printed == "v_dual_cndmask_b32" || name.starts_with("v_div_fmas_"))
      operands.push_back({.kind = Operand::Kind::Scalar,
                          .index = vccRegister,
                          .count = static_cast<uint16_t>(lanes / 32)});
    // Since gfx10, `cmpx` writes EXEC alone.
    if (opcode.handler == storeFlagsAndExec && operands.size() < opcode.formats.size())
      operands.insert(operands.begin(), Operand{});
    if (!opcode.formats.empty() && operands.size() != opcode.formats.size())
      refuse(fmt::format("{} with {} operands", printed, operands.size()));
  }

  /// Turns SDWA selectors, op_sel and 16-bit results into bit fields of the operands.
  void takeFields(const Opcode &opcode, std::vector<Operand> &operands) {
    const size_t firstInput = opcode.handler == storeValueAndFlags ? 2 : 1;
    const size_t inputs = operands.size() - firstInput;
    const bool mixed = opcode.family == Family::Mixed;
    // op_sel has a different meaning on dot products, so it is not consumed for them.
    const bool isWideDot = name.starts_with("v_dot") && !isNarrow(opcode.formats.front());
    const unsigned high = isWideDot ? 0 : takeBits("op_sel");
    const unsigned halves = mixed ? takeBits("op_sel_hi") : high;
    for (size_t input = 0; input < inputs; ++input) {
      Operand &operand = operands[firstInput + input];
      if (name.starts_with("v_dot") && (operand.negate || operand.absolute))
        refuse(fmt::format("a negated or absolute operand of {}", printed));
      if (halves >> input & 1)
        selectField(operand, high >> input & 1 ? 16 : 0, 16);
      operand.widenHalf = mixed && (halves >> input & 1);
      takeSubWord(fmt::format("src{}_sel", input), operand);
    }

    Operand &result = operands.front();
    if (isNarrow(opcode.formats.front())) {
      const bool isHigh = result.shift != 0 || (high >> inputs & 1) || name == "v_fma_mixhi_f16";
      selectField(result, isHigh ? 16 : 0, 16);
      result.keepsRest = generation.keepsOtherHalf || opcode.keepsOtherHalf || isHigh;
      if (opcode.accumulates)
        selectField(operands.back(), result.shift, 16);
    }
    takeSubWord("dst_sel", result);
    if (const std::optional<std::string_view> rest = take("dst_unused")) {
      if (rest == "UNUSED_SEXT")
        refuse(fmt::format("the modifier UNUSED_SEXT of {}", printed));
      result.keepsRest = rest == "UNUSED_PRESERVE";
    }
  }

  /// One half of a packed operand: 16 bits of its register, or one of its two registers.
  static Operand halfOf(Operand operand, bool high, bool narrow) {
    if (narrow) {
      selectField(operand, high ? 16 : 0, 16);
      operand.keepsRest = true;
    } else if (operand.kind != Operand::Kind::Constant) {
      operand.index += high;
      operand.count = 1;
    } else if (high) {
      operand = {.bits = operand.bits >> 32};
    }
    return operand;
  }

  /// Decodes a packed instruction as two copies of the unpacked one, one for each half.
  Instruction decodePacked() {
    const Opcode &opcode = lookUp("v_" + name.substr(std::size("v_pk_") - 1));
    const bool narrow = name.ends_with("16");
    const std::array selects{takeBits("op_sel"), takeBits("op_sel_hi", ~0U)};
    const std::array negates{takeBits("neg_lo"), takeBits("neg_hi")};
    std::vector<Instruction> halves;
    for (size_t half = 0; half < 2; ++half) {
      std::vector<Operand> operands{halfOf(statement.operands.at(0), half, narrow)};
      for (size_t input = 0; input + 1 < statement.operands.size(); ++input) {
        // v_pk_mov_b32 takes its low half from the first input and its high half from the second.
        const bool isMove = name == "v_pk_mov_b32";
        if (isMove && input != half)
          continue;
        operands.push_back(
            halfOf(statement.operands[input + 1], selects[isMove ? 0 : half] >> input & 1, narrow));
        operands.back().negate = negates[half] >> input & 1;
      }
      addImplied(opcode, operands);
      halves.push_back(finish(opcode, {.operands = operands}));
    }
    return withHalves(std::move(halves));
  }

  std::string_view text;
  std::string_view printed;
  std::string name;
  const Generation &generation;
  uint32_t lanes;
  Statement statement;
  bool clamps = false;
  float resultFactor = 1;
};

Instruction decodeOrThrow(std::string_view text, const Generation &generation, uint32_t lanes) {
  constexpr std::string_view separator = " :: ";
  const size_t split = text.find(separator);
  if (split == std::string_view::npos)
    return Decoder(text, generation, lanes).run();
  return withHalves({Decoder(text.substr(0, split), generation, lanes).run(),
                     Decoder(text.substr(split + separator.size()), generation, lanes).run()});
}

} // namespace

Instruction decode(const std::string &text, const Generation &generation, uint32_t lanes) {
  Instruction instruction;
  try {
    instruction = decodeOrThrow(text, generation, lanes);
  } catch (const Stop &stop) {
    instruction = {.handler = stopAsUnsupported, .refusal = stop.what()};
  }
  instruction.text = text;
  return instruction;
}

} // namespace tilecheck::emulator
