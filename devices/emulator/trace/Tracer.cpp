// The tracer's bookkeeping, and how it traces instructions that only compute. Loads and stores are
// in TracedAccesses.cpp.
#include "devices/emulator/trace/Tracer.h"

#include "core/problem/Arithmetic.h"
#include "devices/emulator/isa/Program.h"

#include <algorithm>

namespace tilecheck::emulator {
namespace {

/// The limits on a trace and on its copy of the buffers, which bound the memory that tracing adds.
constexpr uint64_t maxTraceBytes = 192 << 20;
constexpr uint64_t maxMemoryBytes = 256 << 20;

/// The halves of a packed or dual instruction are independent. Any other instruction is one part.
std::span<const Instruction> partsOf(const Instruction &instruction) {
  return instruction.halves.size() == 2 ? instruction.halves : std::span(&instruction, 1);
}

} // namespace

Tracer::Tracer(const Kernel &kernel) : bytesLeft(maxTraceBytes) {
  for (const Buffer &buffer : kernel.buffers) {
    trace.bufferOffsets.push_back(trace.memoryBytes);
    trace.memoryBytes += roundUp(buffer.bytes, Trace::paddingBytes) + Trace::paddingBytes;
  }
  if (trace.memoryBytes > maxMemoryBytes)
    giveUp("its buffers are too large");
  for (const Launch &launch : kernel.launches)
    if (launch.storedFloats || launch.registerCheckBudget != 0)
      giveUp("it is a whole model");
}

Tracer::Tracer(const Tracer &whole, size_t parts)
    : whyNotTraced(whole.whyNotTraced), trace{.bufferOffsets = whole.trace.bufferOffsets},
      bytesLeft(whole.bytesLeft / parts) {}

void Tracer::append(Tracer &part) {
  if (!part.isTracing())
    giveUp(part.whyNotTraced);
  if (isTracing()) {
    trace.launches.push_back(std::move(part.trace.launches.front()));
    bytesLeft -= std::min(bytesLeft, part.bytesUsed);
  }
}

void Tracer::giveUp(const char *reason) {
  if (isTracing())
    whyNotTraced = reason;
}

void Tracer::beginLaunch(size_t launch, uint32_t waveCount, const KernelInfo &kernel,
                         uint64_t sharedBytes) {
  const auto scratchSlots = static_cast<uint32_t>(ceilDiv(kernel.scratchBytes, sizeof(uint32_t)));
  writer.emplace(trace.launches.emplace_back(launch, waveCount, kernel.lanes,
                                             firstScratchSlot + scratchSlots, sharedBytes));
  waves.resize(waveCount);
}

void Tracer::endLaunch() {
  bytesUsed = writer->bytesUsed();
  bytesLeft -= std::min(bytesLeft, bytesUsed);
  writer.reset();
  // A run that goes on without the tracer should not hold on to its memory.
  if (!isTracing())
    trace.launches.clear();
}

void Tracer::beginWorkgroup() {
  for (WaveTaints &each : waves) {
    each.slots.assign(trace.launches.back().slots, {});
    each.scalars = {};
    each.watched = {};
    each.notAllData = RegisterSet::all();
    each.mode.reset();
  }
}

void Tracer::beginTurn(Wave &running) {
  wave = &running;
  taints = &waves[running.index];
  writer->add({.kind = StepKind::SwitchWave, .number = running.index});
  if (running.code().size() >> Step::numberBits != 0)
    giveUp("its code is too long");
  checkSize();
}

void Tracer::checkSize() {
  if (writer->bytesUsed() > bytesLeft) [[unlikely]]
    giveUp("its trace would be too large");
}

[[gnu::always_inline]] inline void Tracer::addOperations(const Instruction &instruction) {
  Step step{.kind = StepKind::Operate, .number = wave->code().numberOf(instruction)};
  writer->add(step);
  step.isHighHalf = true;
  if (!instruction.operation.run)
    writer->add(step);
}

void Tracer::traceStep(const Instruction &instruction, uint64_t executed) {
  const Effects &effects = instruction.effects;
  checkSize();
  if (isOperation(instruction) && !instruction.uses.all.intersects(taints->notAllData) &&
      !instruction.uses.all.intersects(wave->undefined.registers())) {
    addOperations(instruction);
    emulator::step(*wave, instruction, executed);
  } else if (effects.computes()) {
    compute(instruction, executed);
  } else if (effects.unit == Unit::Branch) {
    if (taintOf(instruction.uses.reads, 1) != Taint::Fixed ||
        taintOf(instruction.uses.addresses, 1) != Taint::Fixed)
      giveUp("the data decide a branch");
    emulator::step(*wave, instruction, executed);
    for (const RegisterUse &use : instruction.uses.writes)
      setTaint(use, 1, Taint::Fixed);
  } else {
    transfer(instruction, executed);
  }
}

Taint Tracer::taintOf(std::span<const RegisterUse> uses, uint64_t lanes) const {
  Taint taint = Taint::Fixed;
  for (const RegisterUse &use : uses)
    if (taints->watched.has(use.id))
      taint = std::max(taint, taints->of(use, lanes));
  return taint;
}

[[gnu::always_inline]] inline Tracer::Results Tracer::resultsOf(const Instruction &instruction,
                                                                uint64_t lanes) const {
  const std::span<const RegisterUse> reads = instruction.uses.reads;
  Taint taint = taintOf(reads, lanes);
  for (const RegisterUse &use : instruction.uses.writes)
    if (use.bits != ~uint32_t{0})
      taint = std::max(taint, taints->of({use.id, 0, SlotTaints::partlyCovered(use.bits)}, lanes));
  if (taint == Taint::Fixed || !instruction.effects.addsWideAddend)
    return {taint, taint};
  const Taint low = taintOf(readsOfFirstWord(instruction), lanes);
  return {low, low == Taint::Fixed ? Taint::Dropped : taint};
}

void Tracer::setTaint(const RegisterUse &use, uint64_t lanes, Taint taint) {
  if (!isScalar(use.id)) {
    SlotTaints &slot = taints->slots[use.id];
    slot.set(use.bits, lanes, taint);
    taints->watched.set(use.id, taint != Taint::Fixed || !slot.isAllFixed());
    taints->notAllData.set(use.id, !slot.isAllData(wave->allLanes()));
    return;
  }
  ScalarTaint &scalar = taints->scalars[use.id - vectorRegisterCount];
  scalar.taint = taint;
  taints->watched.set(use.id, taint != Taint::Fixed);
  if (taint == Taint::Fixed)
    return;
  scalar.value.reset();
  if (use.id / 2 == scalarId(execRegister) / 2)
    giveUp("the data decide which lanes are active");
}

void Tracer::copySlot(uint32_t to, uint32_t from, uint64_t lanes) {
  if (taints->slots[from].of(~uint32_t{0}, lanes) != Taint::Fixed)
    writer->add({.kind = StepKind::Copy, .number = to}, from, lanes, lanes >> 32);
  taints->slots[to].copy(taints->slots[from], lanes);
  if (to < vectorRegisterCount) {
    taints->watched.add(to);
    taints->notAllData.set(to, !taints->slots[to].isAllData(wave->allLanes()));
  }
}

void Tracer::supplyScalar(uint32_t number) {
  const auto value = static_cast<uint32_t>(wave->readRegisters(number, 1));
  ScalarTaint &scalar = taints->scalars[number];
  if (scalar.value == value || scalar.taint != Taint::Fixed)
    return;
  scalar.value = value;
  writer->add({.kind = StepKind::SetScalar, .number = number}, value);
}

void Tracer::supplyVector(RegisterId id) {
  const std::span<const uint32_t> words = wave->wordsOf(id);
  SlotTaints &slot = taints->slots[id];
  FixedBits bits{};
  for (uint32_t lane = 0; lane < words.size(); ++lane) {
    bits.mask[lane] = slot.fixedBitsOf(lane);
    bits.values[lane] = words[lane] & bits.mask[lane];
  }
  writer->add({.kind = StepKind::SetVector, .number = id}, writer->indexOf(bits));
  slot.hasFixedBits = true;
  taints->watched.add(id);
}

[[gnu::always_inline]] inline void Tracer::supplyInputs(const Instruction &instruction,
                                                        uint64_t lanes) {
  for (const RegisterUse &use : instruction.uses.reads)
    supply(use, lanes);
  for (const RegisterUse &use : instruction.uses.writes)
    if (use.bits != ~uint32_t{0})
      supply({use.id, 0, SlotTaints::partlyCovered(use.bits)}, lanes);
}

void Tracer::supplyExecAndMode() {
  for (uint16_t word = 0; word < wave->lanes / 32; ++word)
    supplyScalar(execRegister + word);
  if (std::exchange(taints->mode, wave->mode.bits) != wave->mode.bits)
    writer->add({.kind = StepKind::SetMode}, wave->mode.bits);
}

[[gnu::always_inline]] inline void
Tracer::taintResults(const Instruction &instruction, uint64_t lanes, Results results,
                     const std::optional<Definedness> &definedness) {
  const std::vector<RegisterUse> &writes = instruction.uses.writes;
  for (size_t word = 0; word < writes.size(); ++word) {
    setTaint(writes[word], lanes, word == 0 ? results.taint : results.laterTaint);
    if (const uint64_t uncertain = definedness ? definedness->uncertainLanes(word) : 0)
      setTaint(writes[word], uncertain, Taint::Dropped);
  }
}

[[gnu::noinline]] void Tracer::compute(const Instruction &instruction, uint64_t executed) {
  const uint64_t lanes = wave->lanesOf(instruction);
  if (isPlainCopy(instruction)) {
    copySlot(instruction.operands[0].index, instruction.operands[1].index, lanes);
    emulator::step(*wave, instruction, executed);
    return;
  }
  const Effects &effects = instruction.effects;
  if (effects.laneScope == LaneScope::Picked && instruction.operands.back().isRegister() &&
      taints->of({instruction.operands.back().id()}, 1) != Taint::Fixed)
    giveUp("the data pick a lane");
  // With no lane active, v_readfirstlane reads lane 0.
  const uint64_t readLanes = lanes == 0 && effects.readsFirstLane ? 1 : lanes;
  const std::span<const Instruction> parts = partsOf(instruction);
  std::array<Results, 2> results;
  bool isTraced = false;
  for (size_t part = 0; part < parts.size(); ++part) {
    results[part] = resultsOf(parts[part], readLanes);
    if (results[part].taint == Taint::Data) {
      isTraced = true;
      supplyInputs(parts[part], readLanes);
    }
  }
  // A matrix instruction may refuse its values, which a run of the trace must not miss.
  if (results[0].taint == Taint::Dropped && effects.laneScope == LaneScope::All)
    giveUp("a whole wave works on a value that the trace cannot vouch for");
  if (isTraced && isOperation(instruction)) {
    addOperations(instruction);
  } else if (isTraced) {
    supplyExecAndMode();
    writer->add({.kind = StepKind::Compute, .number = wave->code().numberOf(instruction)});
  }

  std::array<std::optional<Definedness>, 2> definedness;
  if (isTraced && readsUndefined(*wave, instruction, lanes)) [[unlikely]]
    for (size_t part = 0; part < parts.size(); ++part)
      if (results[part].taint == Taint::Data)
        definedness[part].emplace(*wave, parts[part], lanes, *taints);

  emulator::step(*wave, instruction, executed);

  for (size_t part = 0; part < parts.size(); ++part)
    taintResults(parts[part], lanes, results[part], definedness[part]);
}

} // namespace tilecheck::emulator
