#include "devices/emulator/trace/TraceWriter.h"

#include <utility>

namespace tilecheck::emulator {
namespace {

StepKind fastestKindFor(Step step, const LoadPlan &plan) {
  if (step.kind != StepKind::Load || step.isSigned || step.isHalf ||
      step.number >= vectorRegisterCount)
    return step.kind;
  if (plan.stride == 0 && step.bytes % 4 == 0)
    return StepKind::Broadcast;
  if (plan.stride == 4 && step.bytes == 4)
    return StepKind::LoadWords;
  if (plan.stride == 2 && step.bytes == 2)
    return StepKind::LoadHalfWords;
  return StepKind::LoadRegisters;
}

} // namespace

void TraceWriter::endWorkgroup() {
  trace.workgroups.push_back(steps);
  bytesStored += steps.size() * sizeof(uint32_t) + sizeof(std::vector<uint32_t>);
  steps.clear();
}

template <typename Value>
uint32_t TraceWriter::findOrAdd(const Value &value, Indices<Value> &indices,
                                std::vector<Value> &values) {
  const auto [entry, isNew] = indices.try_emplace(value, values.size());
  if (isNew) {
    values.push_back(value);
    bytesStored += 2 * sizeof value;
  }
  return entry->second;
}

void TraceWriter::addAccess(Step step, const Access &access, uint64_t start, uint64_t lanes,
                            uint64_t zeroed, size_t instruction) {
  const uint64_t first = lanes == 0 ? 0 : access.offsets[std::countr_zero(lanes)];
  auto forEachOffset = [&](auto body) {
    auto visit = [&](size_t lane, bool isAccessed) {
      body(lane, static_cast<int32_t>(access.offsets[lane] - first) & -int32_t{isAccessed});
    };
    if (std::cmp_equal(std::popcount(lanes), trace.lanes)) [[likely]]
      forEachLane(trace.lanes, [&](size_t lane) { visit(lane, /*isAccessed=*/true); });
    else
      forEachBit(trace.lanes, lanes, visit);
  };
  auto hasPattern = [&](const LanePattern &pattern) {
    int32_t differences = 0;
    forEachOffset(
        [&](size_t lane, int32_t offset) { differences |= offset ^ pattern.offsets[lane]; });
    return differences == 0 && pattern.lanes == lanes && pattern.zeroed == zeroed &&
           pattern.bytes == access.bytes;
  };
  if (instruction >= lastPatterns.size())
    lastPatterns.resize(instruction + 1);
  uint32_t &index = lastPatterns[instruction];
  if (trace.patterns.empty() || !hasPattern(trace.patterns[index])) [[unlikely]] {
    LanePattern pattern{.offsets = {}, .lanes = lanes, .zeroed = zeroed, .bytes = access.bytes};
    forEachOffset([&](size_t lane, int32_t offset) { pattern.offsets[lane] = offset; });
    index = indexOf(pattern);
  }
  step.kind = fastestKindFor(step, trace.loadPlans[index]);
  if (step.kind == StepKind::Broadcast || step.kind == StepKind::LoadWords ||
      step.kind == StepKind::LoadHalfWords)
    add(step, start + first);
  else
    add(step, index, start + first);
}

uint32_t TraceWriter::indexOf(const LanePattern &pattern) {
  const uint32_t index = findOrAdd(pattern, patternIndices, trace.patterns);
  if (index == trace.loadPlans.size()) {
    trace.loadPlans.emplace_back(pattern, trace.lanes);
    bytesStored += sizeof(LoadPlan);
  }
  return index;
}

uint32_t TraceWriter::indexOf(const FixedBits &bits) {
  return findOrAdd(bits, fixedBitsIndices, trace.fixedBits);
}

} // namespace tilecheck::emulator
