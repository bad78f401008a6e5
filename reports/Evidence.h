// Telling bugs apart by what they need. Each kernel meets some named conditions, such as "prefetch"
// or "reduction-tail". A bug's evidence is the conditions that all its failures meet, and the ways in
// which its nearest passing neighbours escape them. Two failures are one bug if the conditions that
// they share still account for every one of those passes.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace tilecheck {

using Conditions = std::set<std::string>;

struct Evidence {
  Conditions common;
  /// For each pass, those of `common` that it lacks. None is empty, and none holds another.
  std::set<Conditions> escapes;

  /// A pass that meets all of `common` is ignored: no condition says why it passed.
  void addPass(const Conditions &met);
  bool covers(const Conditions &met) const;

  /// Takes in `other`, or returns false and stays as it is if a pass would be left unexplained.
  bool absorb(const Evidence &other);

  /// A few conditions, of which every pass lacks one. `preferred` breaks ties, and gives the order.
  std::vector<std::string> necessary(const std::vector<std::string> &preferred) const;

  bool operator==(const Evidence &) const = default;
};

} // namespace tilecheck
