// What a failure looks like, before anything is known of its cause.
#pragma once

#include "core/result/ResultRecord.h"

namespace tilecheck {

/// Failures of different groups are never one finding. A group is a subject with a family of
/// verdicts that one bug can give by turns, or with a program's message.
std::string groupOf(const ResultRecord &failure);

/// Whether the group has a message that names the cause, so that all of it is one finding.
bool speaksForItself(const ResultRecord &failure);

/// Finer than the group. Shrinking keeps it.
std::string symptomOf(const ResultRecord &failure);

/// A kernel that was compiled, and then did the wrong thing. These rank first.
bool isWrongCode(const ResultRecord &failure);

} // namespace tilecheck
