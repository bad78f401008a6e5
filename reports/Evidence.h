// Telling bugs apart by what they need. Each kernel meets some named conditions, such as "prefetch"
// or "reduction-tail". A bug's evidence is the conditions that all its failures meet, and the ways
// in which its nearest passing neighbours escape them.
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

  /// Whether every pass still lacks one of the conditions that are common to both, or else only
  /// conditions of `ignored`.
  bool agreesWith(const Evidence &other, const Conditions &ignored = {}) const;
  /// Keeps what is common to both, and forgets the passes that this leaves unexplained.
  void join(const Evidence &other);

  /// A few conditions, of which every pass lacks one. `preferred` breaks ties, and gives the order.
  std::vector<std::string> necessary(const std::vector<std::string> &preferred) const;

  bool operator==(const Evidence &) const = default;
};

} // namespace tilecheck
