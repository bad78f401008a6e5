// What the readers of MIOpenDriver lines, benchdnn files and ONNX models take and give. An entry
// that is wrong stops the reading with an InputError, as "FILE:LINE: cause". One that is right but
// beyond a Problem is skipped, with its cause. Nothing is dropped in silence.
#pragma once

#include "core/problem/Problem.h"

namespace tilecheck {

/// Of one input: the problems that it lists, and those that differ, causes of skips included.
inline constexpr int64_t maxEntries = 1'000'000;
inline constexpr int64_t maxDistinctEntries = 100'000;

struct ReadOptions {
  /// Replaces the batch size of every entry that has one.
  std::optional<int64_t> batch;
};

struct Place {
  /// Empty for text typed as an argument.
  std::string file;
  /// 0 in a file that has no lines.
  int line = 0;
  /// A node's or a descriptor's name, or a command's direction. May be empty.
  std::string label;
};

/// "FILE:LINE LABEL", without the parts that it lacks.
std::string toString(const Place &place);

struct ReadProblem {
  Problem problem;
  /// The first of the `count` entries that give this problem.
  Place place;
  int64_t count = 1;
};

enum class Skipped : uint8_t {
  /// A matmul or a convolution, or what may hold one. A run without it is incomplete.
  Layer,
  /// A line of a log, another operation, or what the file itself asks to leave out.
  Other,
};

struct SkippedEntry {
  std::string cause;
  /// The first of the `count` entries that have this cause.
  Place place;
  int64_t count = 1;
  Skipped what = Skipped::Layer;
};

/// Both lists are in the order read, and neither has duplicates. Every problem is valid.
struct Reading {
  std::vector<ReadProblem> problems;
  std::vector<SkippedEntry> skipped;
};

} // namespace tilecheck
