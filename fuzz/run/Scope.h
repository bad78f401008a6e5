// What is the same for every problem of a run, and what a user who leaves it open gets.
#pragma once

#include "subjects/Subject.h"

namespace tilecheck {

struct Scope {
  /// Its problem, source, target and path are not read. With no device, each target has its usual
  /// one.
  Request common{.device = ""};
  std::vector<std::string> targets;
  std::vector<std::string> paths;
  /// Whether the usual device of an AMD target is `hip`, and not the emulator.
  bool isForGpus = false;

  /// One for each target and each path for its kind. A target with no such path gets the first,
  /// which then says why it declines.
  std::vector<Request> requests() const;

  /// Throws InputError, listing the choices, for a name that does not exist. The subject has
  /// `seconds` to show that it works.
  void validate(double seconds) const;
};

enum class Purpose : uint8_t {
  /// Nothing will run here.
  Compiling,
  Checking,
  Campaign
};

/// Fills in the paths, the targets and the limits of `vulkan`, where they are empty. Returns why
/// the Vulkan targets did not join a campaign that they otherwise would have.
std::string completeScope(Scope &scope, Purpose purpose);

/// Throws HarnessError, with the remedy, unless every device of the scope works.
void checkDevices(const Scope &scope);

} // namespace tilecheck
