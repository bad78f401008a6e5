#include "devices/emulator/trace/TraceRun.h"

#include "core/support/Errors.h"
#include "devices/emulator/instructions/Values.h"
#include "devices/emulator/isa/LaneTransfers.h"
#include "devices/emulator/wave/Wave.h"

#include <deque>

namespace tilecheck::emulator {
namespace {

template <uint32_t lanes>
void loadHalfWords(const std::byte *start, Lanes &target) {
  using HalfWords [[clang::ext_vector_type(lanes)]] = uint16_t;
  using Words [[clang::ext_vector_type(lanes)]] = uint32_t;
  HalfWords loaded;
  std::memcpy(&loaded, start, sizeof loaded);
  const Words widened = __builtin_convertvector(loaded, Words);
  std::memcpy(target.data(), &widened, sizeof widened);
}

template <uint32_t lanes>
void broadcast(const std::byte *start, uint32_t bytes, Lanes *words) {
#pragma clang loop unroll(disable)
  for (uint32_t byte = 0; byte < bytes; byte += sizeof(uint32_t)) {
    uint32_t word = 0;
    std::memcpy(&word, start + byte, sizeof word);
    std::fill_n(words++->begin(), lanes, word);
  }
}

class LaunchRun {
public:
  LaunchRun(const LaunchTrace &launch, const Program &program, std::byte *global)
      : launch(launch), program(program), global(global),
        shared(launch.sharedBytes + Trace::paddingBytes) {
    for (uint32_t index = 0; index < launch.waves; ++index) {
      // The handlers must change only registers, since no checker is running.
      waves.emplace_back(program, launch.lanes, 0, workgroupState, index).isProbing = true;
      otherSlots.emplace_back(launch.slots - vectorRegisterCount);
    }
    for (size_t number = 0; number < program.size(); ++number) {
      const Instruction &instruction = program[number];
      if (instruction.halves.size() == 2)
        operations.push_back({instruction.halves[0].operation, instruction.halves[1].operation});
      else
        operations.push_back({instruction.operation});
    }
  }

  void run() {
    for (const std::vector<uint32_t> &steps : launch.workgroups) {
      poison(shared);
      if (launch.lanes == 32)
        runWorkgroup<32>(steps);
      else
        runWorkgroup<64>(steps);
    }
  }

private:
  /// Runs the steps that inner loops are made of, and leaves the others to `runRareStep`.
  template <uint32_t lanes>
  void runWorkgroup(const std::vector<uint32_t> &steps) {
    // Local copies, which the compiler need not reload after each store to a register.
    const std::array memories{global, shared.data()};
    const auto *const operationsOf = operations.data();
    const LoadPlan *const plans = launch.loadPlans.data();
    Lanes *registers = nullptr;
    for (const uint32_t *next = steps.data(), *end = next + steps.size(); next != end;) {
      const auto step = std::bit_cast<Step>(*next++);
      const std::byte *memory = memories[step.isShared];
      if (step.kind == StepKind::Operate) {
        const RegisterOperation &operation = operationsOf[step.number][step.isHighHalf];
        operation.run(registers, lanes, operation.operands);
      } else if (step.kind == StepKind::LoadWords) {
        std::memcpy(&registers[step.number], memory + *next++, lanes * sizeof(uint32_t));
      } else if (step.kind == StepKind::LoadHalfWords) {
        loadHalfWords<lanes>(memory + *next++, registers[step.number]);
      } else if (step.kind == StepKind::Broadcast) {
        broadcast<lanes>(memory + *next++, step.bytes, &registers[step.number]);
      } else if (step.kind == StepKind::LoadRegisters) {
        plans[next[0]].load(memory + next[1], &registers[step.number]);
        next += 2;
      } else {
        next = runRareStep(step, next);
        registers = &wave->vector(0);
      }
    }
  }

  /// Returns the end of the step's words.
  [[gnu::noinline]] const uint32_t *runRareStep(Step step, const uint32_t *words) {
    switch (step.kind) {
    case StepKind::SwitchWave:
      wave = &waves[step.number];
      return words;
    case StepKind::SetMode:
      wave->mode = {words[0]};
      return words + 1;
    case StepKind::SetScalar:
      wave->writeRegisters(step.number, 1, words[0]);
      return words + 1;
    case StepKind::SetVector:
      setFixedBits(slot(step.number), launch.fixedBits[words[0]]);
      return words + 1;
    case StepKind::Copy:
      copyLanes(words[1] | uint64_t{words[2]} << 32, slot(words[0]), slot(step.number));
      return words + 3;
    case StepKind::Compute:
      program[step.number].handler(*wave, program[step.number]);
      return words;
    case StepKind::Load:
      load(step, words[0], memoryOf(step) + words[1]);
      return words + 2;
    case StepKind::Store:
      store(step, launch.patterns[words[0]], memoryOf(step) + words[1]);
      return words + 2;
    case StepKind::LoadScalar: {
      uint32_t value = 0;
      std::memcpy(&value, global + words[0], sizeof value);
      wave->writeRegisters(step.number, 1, extended(step, value));
      return words + 1;
    }
    default:
      throw std::logic_error("a trace has a step of an unknown kind");
    }
  }

  Lanes &slot(uint32_t number) {
    if (number < vectorRegisterCount) [[likely]]
      return wave->vector(number);
    return otherSlots[wave->index][number - vectorRegisterCount];
  }

  std::byte *memoryOf(Step step) { return step.isShared ? shared.data() : global; }

  static uint32_t extended(Step step, uint32_t value) {
    return step.isSigned ? extractField<I32>(value, 0, 8 * step.bytes)
                         : extractField(value, 0, 8 * step.bytes);
  }

  void setFixedBits(Lanes &lanes, const FixedBits &bits) const {
    forEachLane(launch.lanes, [&](size_t lane) {
      lanes[lane] = (lanes[lane] & ~bits.mask[lane]) | bits.values[lane];
    });
  }

  void load(Step step, uint32_t patternIndex, const std::byte *start) {
    const LanePattern &pattern = launch.patterns[patternIndex];
    const LoadPlan &plan = launch.loadPlans[patternIndex];
    if (!step.isSigned && !step.isHalf) {
      plan.load(start, &slot(step.number));
      return;
    }
    Lanes values{};
    plan.load(start, &values);
    writeField(step, pattern.lanes | pattern.zeroed, values, slot(step.number));
  }

  void writeField(Step step, uint64_t lanes, Lanes &values, Lanes &target) const {
    const uint32_t shift = step.isHighHalf ? 16 : 0;
    const uint32_t field = step.isHalf ? 0xffffU << shift : ~uint32_t{0};
    const uint32_t kept = step.keepsOtherHalf ? ~field : 0;
    const uint32_t unused = step.isSigned ? 32 - 8 * step.bytes : 0;
    forEachLane(launch.lanes, [&](size_t lane) {
      const uint32_t value = static_cast<I32>(values[lane] << unused) >> unused;
      values[lane] = (target[lane] & kept) | (value << shift & field);
    });
    copyLanes(lanes, values, target);
  }

  void store(Step step, const LanePattern &pattern, std::byte *start) {
    const Lanes *words = &slot(step.number);
    Lanes shifted;
    if (step.isHighHalf) {
      forEachLane(launch.lanes, [&](size_t lane) { shifted[lane] = (*words)[lane] >> 16; });
      words = &shifted;
    }
    scatterLanes(step.bytes, pattern.lanes, start, pattern.offsets.data(), words);
  }

  const LaunchTrace &launch;
  const Program &program;
  std::byte *global;
  std::vector<std::byte> shared;
  /// A Wave needs these two, though no traced instruction uses them.
  AddressSpace noMemory;
  WorkgroupState workgroupState{noMemory, noMemory.history.log, {0, launch.waves, false}, false};
  std::deque<Wave> waves;
  /// For each wave, the slots after its vector registers.
  std::vector<std::vector<Lanes>> otherSlots;
  Wave *wave = nullptr;
  /// For each instruction, by half. Unlike the instructions themselves, these fit in the caches.
  std::vector<std::array<RegisterOperation, 2>> operations;
};

void perform(const Transfer &transfer, const Trace &trace, std::byte *memory) {
  auto at = [&](const BufferArgument &place) {
    return memory + trace.bufferOffsets[place.buffer] + place.offset;
  };
  std::byte *to = at(transfer.to);
  for (uint64_t byte = 0; byte < transfer.bytes; ++byte)
    to[byte] = transfer.pattern.empty() ? at(transfer.from)[byte]
                                        : transfer.pattern[byte % transfer.pattern.size()];
}

} // namespace

std::vector<std::vector<std::byte>> runTrace(const Trace &trace, const Kernel &kernel,
                                             const Program &program,
                                             std::span<const std::span<const std::byte>> inputs) {
  std::vector<std::byte> memory(trace.memoryBytes);
  auto bytesOf = [&](size_t buffer) {
    return std::span(memory).subspan(trace.bufferOffsets[buffer], kernel.buffers[buffer].bytes);
  };
  for (size_t index = 0, input = 0; index < kernel.buffers.size(); ++index) {
    const Buffer &buffer = kernel.buffers[index];
    if (buffer.role == BufferRole::Constant)
      std::ranges::copy(buffer.contents, bytesOf(index).begin());
    else if (buffer.role != BufferRole::Input)
      poison(bytesOf(index));
    else if (input < inputs.size() && inputs[input].size() == buffer.bytes)
      std::ranges::copy(inputs[input++], bytesOf(index).begin());
    else
      throw HarnessError("the buffer '" + buffer.name + "' was not given all its bytes");
  }
  auto next = trace.launches.begin();
  forEachStep(
      kernel, [&](const Transfer &transfer) { perform(transfer, trace, memory.data()); },
      [&](size_t launch) {
        for (; next != trace.launches.end() && next->launch == launch; ++next)
          LaunchRun(*next, program, memory.data()).run();
        return true;
      });
  std::vector<std::vector<std::byte>> outputs;
  for (size_t index = 0; index < kernel.buffers.size(); ++index)
    if (kernel.buffers[index].role == BufferRole::Output)
      outputs.emplace_back(bytesOf(index).begin(), bytesOf(index).end());
  return outputs;
}

} // namespace tilecheck::emulator
