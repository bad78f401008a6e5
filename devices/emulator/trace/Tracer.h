// Writes a Trace while a kernel runs under all checkers. It follows which values depend on the
// data, and gives up as soon as one of them could change what a checker sees.
#pragma once

#include "devices/emulator/trace/Definedness.h"
#include "devices/emulator/trace/TraceWriter.h"
#include "devices/emulator/wave/Step.h"

namespace tilecheck::emulator {

class Tracer : public AccessObserver {
public:
  explicit Tracer(const Kernel &kernel);
  /// For one of `parts` threads that share a launch of the run that `whole` traces.
  Tracer(const Tracer &whole, size_t parts);
  /// Takes over what such a tracer has traced.
  void append(Tracer &part);

  /// Call for each of the kernel's buffers, in order. Whatever is loaded from another memory, such
  /// as the arguments, is the same in every run.
  void addBuffer(const Memory &memory) { buffers.push_back(&memory); }
  void beginLaunch(size_t launch, uint32_t waveCount, const KernelInfo &kernel,
                   uint64_t sharedBytes);
  void endLaunch();
  void beginWorkgroup();
  void endWorkgroup() { writer->endWorkgroup(); }
  void beginTurn(Wave &running);
  /// Runs the instruction as the function `step` does, and traces it.
  [[gnu::always_inline]] void step(const Instruction &instruction, uint64_t executed) {
    const Unit unit = instruction.effects.unit;
    if ((unit == Unit::Alu || unit == Unit::Branch) &&
        !instruction.uses.all.intersects(taints->watched))
      emulator::step(*wave, instruction, executed);
    else
      traceStep(instruction, executed);
  }

  /// `reason` completes the sentence "The kernel has no trace because…".
  void giveUp(const char *reason);
  bool isTracing() const { return whyNotTraced == nullptr; }
  Trace takeTrace() { return std::move(trace); }

  const char *whyNotTraced = nullptr;

private:
  /// The taint of an instruction's results, or of the results of one of its halves.
  struct Results {
    Taint taint = Taint::Fixed;
    /// For every result word but the first.
    Taint laterTaint = Taint::Fixed;
  };

  void checkSize();
  void traceStep(const Instruction &instruction, uint64_t executed);
  bool isOperation(const Instruction &instruction) const {
    return instruction.hasOnlyOperations && wave->canRunOperations();
  }
  void addOperations(const Instruction &instruction);
  void compute(const Instruction &instruction, uint64_t executed);
  void transfer(const Instruction &instruction, uint64_t executed);
  void onAccess(const Memory &memory, const Access &access, uint64_t lanes, bool isStore) override;
  void traceLoad(const Access &access, Step step, uint64_t start, uint64_t lanes);
  void traceStore(const Access &access, Step step, uint64_t start);
  void traceScalarLoad(const Access &access, uint64_t start, uint64_t words);
  void traceSpill(const Access &access, bool isStore);
  void addAccess(Step step, const Access &access, uint64_t start, uint64_t lanes, uint64_t zeroed);

  Taint taintOf(std::span<const RegisterUse> uses, uint64_t lanes) const;
  Results resultsOf(const Instruction &instruction, uint64_t lanes) const;
  void taintResults(const Instruction &instruction, uint64_t lanes, Results results,
                    const std::optional<Definedness> &definedness);
  void setTaint(const RegisterUse &use, uint64_t lanes, Taint taint);
  void copySlot(uint32_t to, uint32_t from, uint64_t lanes);
  /// Each adds steps that give a run of the trace the fixed values which it would otherwise lack.
  void supply(const RegisterUse &use, uint64_t lanes) {
    if (isScalar(use.id))
      supplyScalar(use.id - vectorRegisterCount);
    else if (taints->slots[use.id].lacksFixedBits(use.bits, lanes)) [[unlikely]]
      supplyVector(use.id);
  }
  void supplyScalar(uint32_t number);
  void supplyVector(RegisterId id);
  void supplyInputs(const Instruction &instruction, uint64_t lanes);
  void supplyExecAndMode();

  Trace trace;
  /// Writes to the last of `trace.launches`.
  std::optional<TraceWriter> writer;
  /// How much memory the current launch's trace may use, and how much the last one's took.
  uint64_t bytesLeft, bytesUsed = 0;
  std::vector<const Memory *> buffers;
  std::vector<WaveTaints> waves;
  /// The running wave.
  Wave *wave = nullptr;
  WaveTaints *taints = nullptr;
  /// One load may access memory several times. This counts the words that it has written so far.
  uint32_t wordsLoaded = 0;
  bool hasLoadedFixedValues = false;
};

} // namespace tilecheck::emulator
