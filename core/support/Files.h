// Whole files, with errors that name the file and the cause.
#pragma once

#include "core/support/Limits.h"

#include <filesystem>
#include <string>
#include <string_view>

namespace tilecheck {

/// Throws InputError, also for a file past `maxBytes`.
std::string readFile(const std::filesystem::path &path, int64_t maxBytes = maxTextBytes);

/// `Atomically` leaves the old contents or the new, however the process ends.
enum class WriteMode : uint8_t { Replace, Append, Atomically };

/// For a value of `errno`.
inline bool isDiskFull(int error) { return error == ENOSPC || error == EDQUOT; }

/// Throws HarnessError, or DiskFullError.
void writeFile(const std::filesystem::path &path, std::string_view contents,
               WriteMode mode = WriteMode::Replace);

} // namespace tilecheck
