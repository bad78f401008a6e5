// The kinds of subject, and what the harness asks of a request's own.
#pragma once

#include "subjects/SubjectKind.h"

#include <deque>

namespace tilecheck {

const std::deque<SubjectKind> &subjectKinds();
/// For a program that brings a subject of its own. It must call this before it reads its flags.
void addSubjectKind(SubjectKind kind);
/// Throws InputError, listing the choices, if there is no such subject.
const SubjectKind &subjectKindNamed(std::string_view name);

/// Throws InputError if the request names a subject, device, target, path, setting, fault or
/// program that does not exist. Programs that the subject runs may take `seconds` in all.
std::unique_ptr<Subject> makeSubject(const Request &request, double seconds = 600);

/// The `tilecheck check` that repeats the request. `input` is its problem's text, or the file that
/// has its function.
std::string checkCommand(const Request &request, const std::string &input);

} // namespace tilecheck
