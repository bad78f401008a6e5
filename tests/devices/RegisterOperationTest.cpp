// A RegisterOperation gives what the general route through an instruction's operands gives.
#include "devices/emulator/instructions/Opcodes.h"
#include "devices/emulator/instructions/Values.h"
#include "devices/emulator/isa/Program.h"

#include <gmock/gmock.h>

#include <random>

namespace tilecheck::emulator {
namespace {

/// The opcode with plain operands, and with each kind of modifier.
std::vector<std::string> formsOf(const std::string &name, const Opcode &opcode) {
  std::string others;
  for (size_t input = 2; input + opcode.accumulates < opcode.formats.size(); ++input)
    others += ", v" + std::to_string(input);
  std::vector<std::string> forms;
  for (const char *first : {"v0", "v1", "v1.h", "-v1", "|v1|", "sext(v1)"})
    for (const char *modifiers :
         {"", " op_sel:[1,0,0]", " op_sel:[0,1,1]", " op_sel_hi:[1,1,0]", " op_sel_hi:[1,0,0]",
          " op_sel:[0,1,0] op_sel_hi:[1,1,0]", " op_sel_hi:[1,1,1]", " src0_sel:WORD_1",
          " src0_sel:BYTE_2", " clamp", " mul:2"})
      forms.push_back(
          std::string(name).append(" v0, ").append(first).append(others).append(modifiers));
  return forms;
}

TEST(RegisterOperations, EqualTheGeneralRouteForEveryOpcode) {
  const Generation &generation = *findGeneration("gfx942");
  const std::array printed{PrintedInstruction{.text = "v_mov_b32 v3, v2"}};
  const Program program(printed, 0, generation, maxLanes);
  AddressSpace memory;
  WorkgroupState workgroup{memory, memory.history.log, {0, 1, false}, false};
  Wave wave(program, maxLanes, 0, workgroup, 0);
  wave.setExec(wave.allLanes());
  int compared = 0;
  for (const auto &[name, opcode] : opcodes())
    for (const std::string &form :
         opcode.onRegisters ? formsOf(name, opcode) : std::vector<std::string>()) {
      const Instruction instruction = decode(form, generation, maxLanes);
      if (!instruction.operation.run)
        continue;
      std::mt19937 random(compared);
      for (unsigned number = 0; number < 4; ++number)
        std::ranges::generate(wave.vector(number), std::ref(random));
      VectorResult expected;
      instruction.compute(wave, instruction, expected);
      instruction.handler(wave, instruction);
      for (size_t lane = 0; lane < maxLanes; ++lane) {
        const uint32_t actual = wave.vector(0)[lane];
        // The host may take a NaN's payload from either input.
        const bool areNans = opcode.floats.result == FloatType::F32 &&
                             isNan(fromBits<float>(actual)) &&
                             isNan(fromBits<float>(expected.low[lane]));
        ASSERT_TRUE(areNans || actual == expected.low[lane]) << form;
      }
      ++compared;
    }
  EXPECT_GT(compared, 500);
}

} // namespace
} // namespace tilecheck::emulator
