#include "core/support/Files.h"

#include "core/support/Errors.h"

#include <fmt/core.h>

#include <array>
#include <cstring>
#include <fstream>
#include <utility>

namespace tilecheck {

std::string readFile(const std::filesystem::path &path, int64_t maxBytes) {
  std::ifstream file(path, std::ios::binary);
  std::string contents;
  std::error_code noSize;
  const uintmax_t size = std::filesystem::file_size(path, noSize);
  const bool isTooLong = !noSize && std::cmp_greater(size, maxBytes);
  // In pieces, because a pipe has no size to ask for.
  for (std::array<char, 1 << 16> piece; !isTooLong && file && std::ssize(contents) <= maxBytes;)
    contents.append(piece.data(), file.read(piece.data(), piece.size()).gcount());
  if (isTooLong || std::ssize(contents) > maxBytes)
    throw InputError(
        fmt::format("{}: the file is past the limit of {} MiB", path.string(), maxBytes >> 20));
  if (!file.eof())
    throw InputError(fmt::format("{}: cannot read it: {}", path.string(), std::strerror(errno)));
  return contents;
}

void writeFile(const std::filesystem::path &path, std::string_view contents, WriteMode mode) {
  if (mode == WriteMode::Atomically) {
    const std::filesystem::path partial = path.string() + ".partial";
    writeFile(partial, contents);
    std::filesystem::rename(partial, path);
    return;
  }
  std::ofstream file(path, std::ios::binary |
                               (mode == WriteMode::Append ? std::ios::app : std::ios::trunc));
  if ((file << contents).flush())
    return;
  const int error = errno;
  const std::string message =
      fmt::format("{}: cannot write it: {}", path.string(), std::strerror(error));
  if (isDiskFull(error))
    throw DiskFullError(message);
  throw HarnessError(message);
}

} // namespace tilecheck
