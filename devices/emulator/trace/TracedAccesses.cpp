// How the tracer traces loads and stores. Whatever comes from a buffer or from shared memory counts
// as data. Spills are copies between slots, so a spilled address stays fixed.
#include "devices/emulator/trace/Tracer.h"

#include <algorithm>

namespace tilecheck::emulator {
namespace {

uint32_t wordsOf(const Access &access) { return (access.bytes + 3) / 4; }

} // namespace

void Tracer::transfer(const Instruction &instruction, uint64_t executed) {
  const Effects &effects = instruction.effects;
  if (effects.unit == Unit::Indexer || effects.isAtomic || effects.transposes)
    giveUp("it has an atomic, an indexed move or a transposing load");
  else if (taintOf(instruction.uses.addresses, wave->exec()) != Taint::Fixed)
    giveUp("the data decide an address");
  wordsLoaded = 0;
  hasLoadedFixedValues = false;
  emulator::step(*wave, instruction, executed);
}

void Tracer::onAccess(const Memory &memory, const Access &access, uint64_t lanes, bool isStore) {
  if (!isTracing())
    return;
  const Instruction &instruction = *access.issuer.instruction;
  const bool isShared = &memory == &wave->workgroupState.shared;
  const auto buffer = std::ranges::find(buffers, &memory);
  if (&memory == &wave->scratch) {
    traceSpill(access, isStore);
  } else if (isShared || buffer != buffers.end()) {
    const uint64_t start = isShared ? 0 : trace.bufferOffsets[buffer - buffers.begin()];
    const Step step{.kind = isStore ? StepKind::Store : StepKind::Load,
                    .bytes = access.bytes,
                    .isShared = isShared};
    // A load that begins inside the memory may run past its end.
    uint64_t inside = access.lanes;
    forEachLaneIn(lanes & ~access.lanes, [&](uint32_t lane) {
      inside |= static_cast<uint64_t>(access.offsets[lane] < memory.size) << lane;
    });
    if (isStore)
      traceStore(access, step, start);
    else if (access.issuer.lane == noLane)
      traceScalarLoad(access, start, inside);
    else
      traceLoad(access, step, start, inside);
  } else if (isStore || instruction.effects.fills) {
    giveUp("it stores to, or fills from, memory that is not one of its buffers");
  } else {
    hasLoadedFixedValues = true;
    for (const RegisterUse &use : instruction.uses.writes)
      setTaint(use, wave->exec(), Taint::Fixed);
  }
  if (hasLoadedFixedValues && wordsLoaded != 0)
    giveUp("one load reads both data and other memory");
}

void Tracer::addAccess(Step step, const Access &access, uint64_t start, uint64_t lanes,
                       uint64_t zeroed) {
  writer->addAccess(step, access, start, lanes, zeroed,
                    wave->code().numberOf(*access.issuer.instruction));
}

void Tracer::traceLoad(const Access &access, Step step, uint64_t start, uint64_t lanes) {
  const Instruction &instruction = *access.issuer.instruction;
  const Operand &data = instruction.operands[0];
  step.number = (instruction.effects.fills ? firstStagingSlot : data.index) + access.firstWord;
  step.isSigned = instruction.effects.isSigned;
  step.isHalf = data.width == 16;
  step.isHighHalf = data.shift == 16;
  step.keepsOtherHalf = data.keepsRest;
  // The first access for a word also zeroes the active lanes that it leaves out. A later one may
  // load them, as for the words of a lane that is partly out of a buffer's range.
  const bool isFirst = access.firstWord >= wordsLoaded;
  wordsLoaded = std::max(wordsLoaded, access.firstWord + wordsOf(access));
  if (wave->exec() != 0)
    addAccess(step, access, start, lanes, isFirst ? wave->exec() & ~lanes : 0);
  for (const RegisterUse &use : instruction.uses.writes)
    if (taints->notAllData.has(use.id))
      setTaint(use, wave->exec(), Taint::Data);
}

void Tracer::traceStore(const Access &access, Step step, uint64_t start) {
  const Instruction &instruction = *access.issuer.instruction;
  if (access.lanes == 0)
    return;
  if (instruction.effects.fills) {
    step.number = firstStagingSlot;
  } else {
    const auto stored =
        std::span(instruction.uses.reads).subspan(access.firstWord, wordsOf(access));
    if (taintOf(stored, access.lanes) == Taint::Dropped)
      giveUp("it stores a value that the trace cannot vouch for");
    for (const RegisterUse &use : stored)
      supply(use, access.lanes);
    step.number = stored.front().id;
    step.isHighHalf = (stored.front().bits & 0xffff) == 0;
  }
  addAccess(step, access, start, access.lanes, 0);
}

void Tracer::traceScalarLoad(const Access &access, uint64_t start, uint64_t words) {
  const Instruction &instruction = *access.issuer.instruction;
  for (uint32_t word = 0; word < instruction.uses.writes.size(); ++word) {
    const RegisterUse &use = instruction.uses.writes[word];
    const bool isLoaded = words >> word & 1;
    if (isLoaded)
      writer->add({.kind = StepKind::LoadScalar,
                   .bytes = access.bytes,
                   .isSigned = instruction.effects.isSigned,
                   .number = static_cast<uint32_t>(use.id - vectorRegisterCount)},
                  start + access.offsets[word]);
    setTaint(use, 1, isLoaded ? Taint::Data : Taint::Fixed);
  }
}

void Tracer::traceSpill(const Access &access, bool isStore) {
  const Instruction &instruction = *access.issuer.instruction;
  if (wave->exec() == 0)
    return;
  const std::optional<uint64_t> offset = spillOffset(access);
  if (!offset || access.lanes != wave->exec() || instruction.effects.fills) {
    giveUp("it uses scratch memory for more than spills of whole registers");
    return;
  }
  for (uint32_t word = 0; word < wordsOf(access); ++word) {
    const uint32_t slot = firstScratchSlot + *offset / 4 + word;
    if (isStore)
      copySlot(slot, instruction.uses.reads[word].id, access.lanes);
    else
      copySlot(instruction.uses.writes[word].id, slot, access.lanes);
  }
}

} // namespace tilecheck::emulator
