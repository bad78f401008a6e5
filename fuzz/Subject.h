// The compiler under test, set up for one Request.
#pragma once

#include "core/problem/Problem.h"
#include "core/target/Target.h"
#include "fuzz/generate/ProblemGenerator.h"
#include "fuzz/running/Check.h"

#include <variant>

namespace tilecheck {

/// The steps are apart so that one that dies is known, and a compiler has already said what it
/// chose. An event from any is the kernel's verdict, `declined` included.
class Subject {
public:
  virtual ~Subject() = default;
  /// Once before a run: throws InputError for a mistake in the user's flags that every kernel
  /// would meet, and that the compiler would be blamed for.
  virtual void checkUsage() const {}
  /// Returns the config's text.
  virtual std::variant<std::string, CheckerEvent> configure(const Problem &problem) = 0;
  virtual std::optional<CheckerEvent> compile(const Problem &problem, const Artifacts &artifacts,
                                              StageTimes &times) = 0;
  /// Adds what only `compile` could learn.
  virtual void describe(ResultRecord &) const {}
  virtual std::variant<Runnable, CheckerEvent>
  load(const Problem &problem, const Artifacts &artifacts, StageTimes &times) = 0;
};

/// Throws InputError if the request names a subject, device, target, path, setting, fault or
/// program that does not exist. Programs that the subject runs may take `seconds` in all.
std::unique_ptr<Subject> makeSubject(const Request &request, double seconds = 600);

inline const Target &targetOf(const Request &request) {
  return targetNamed(request.target, request.vulkanLimits);
}
inline Sizes sizesFor(const Request &request) {
  return canSample(request) ? Sizes::SomeHuge : Sizes::Modest;
}

struct PathName {
  std::string name, description;
  /// The only kind of target that it is for, if there is one.
  std::optional<Backend> backend;
};

/// Throws InputError if there is no such subject.
std::vector<PathName> pathsOf(std::string_view subject);

} // namespace tilecheck
