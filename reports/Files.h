// Whole files, with errors that name the file and the cause.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tilecheck {

/// Throws InputError, also for a file past `maxTextBytes`.
std::string readFile(const std::filesystem::path &path);

/// `Atomically` leaves the old contents or the new, however the process ends.
enum class WriteMode : uint8_t { Replace, Append, Atomically };

/// Throws HarnessError.
void writeFile(const std::filesystem::path &path, std::string_view contents,
               WriteMode mode = WriteMode::Replace);

} // namespace tilecheck
