// What a failure looks like, before anything is known of its cause.
#pragma once

#include "core/result/ResultRecord.h"

namespace tilecheck {

/// Failures of different groups are never one finding. A group is a subject with a family of
/// verdicts that one bug can give by turns, or with a program's message.
std::string groupOf(const ResultRecord &failure);

/// Whether the group has a message that names the cause, so that all of it is one finding.
bool hasDiagnostic(const ResultRecord &failure);

/// The trial, if it took special values, extreme magnitudes or ties to make the kernel fail.
std::string unusualDataOf(const ResultRecord &failure);

/// Finer than the group. Shrinking keeps it.
std::string symptomOf(const ResultRecord &failure);

/// A kernel's failures, in the form in which those of different kernels compare. Which trials a
/// kernel has depends on its problem, so a checker counts once, in whichever trial; and values that
/// are wrong in the exact trial account for wrong ones in the others.
Failures independentFailuresOf(const ResultRecord &record);

/// A kernel that was compiled, and then did the wrong thing. These rank first.
bool isWrongCode(const ResultRecord &failure);

} // namespace tilecheck
