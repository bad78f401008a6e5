// Appends steps to a LaunchTrace, and stores each distinct pattern and set of fixed bits once.
#pragma once

#include "devices/emulator/isa/Memory.h"
#include "devices/emulator/trace/Trace.h"

#include <bit>
#include <string_view>
#include <unordered_map>

namespace tilecheck::emulator {

class TraceWriter {
public:
  explicit TraceWriter(LaunchTrace &trace) : trace(trace) {}

  template <typename... Words>
  void add(Step step, Words... words) {
    steps.push_back(std::bit_cast<uint32_t>(step));
    (steps.push_back(static_cast<uint32_t>(words)), ...);
  }
  /// Gives the steps since the last call to the trace, as one workgroup.
  void endWorkgroup();

  /// Adds a load or a store of `lanes`, in a memory that begins at `start`. See LanePattern for
  /// `zeroed`. `instruction` is the number of the one that makes the access.
  void addAccess(Step step, const Access &access, uint64_t start, uint64_t lanes, uint64_t zeroed,
                 size_t instruction);
  uint32_t indexOf(const FixedBits &bits);

  /// About how much memory the trace and this writer hold.
  uint64_t bytesUsed() const { return bytesStored + steps.size() * sizeof(uint32_t); }

private:
  struct HashBytes {
    template <typename Value>
    size_t operator()(const Value &value) const {
      return std::hash<std::string_view>()({reinterpret_cast<const char *>(&value), sizeof value});
    }
  };
  template <typename Value>
  using Indices = std::unordered_map<Value, uint32_t, HashBytes>;

  template <typename Value>
  uint32_t findOrAdd(const Value &value, Indices<Value> &indices, std::vector<Value> &values);

  uint32_t indexOf(const LanePattern &pattern);

  LaunchTrace &trace;
  std::vector<uint32_t> steps;
  uint64_t bytesStored = 0;
  Indices<LanePattern> patternIndices;
  Indices<FixedBits> fixedBitsIndices;
  /// For each instruction. It mostly repeats its last pattern, which then needs no hashing.
  std::vector<uint32_t> lastPatterns;
};

} // namespace tilecheck::emulator
