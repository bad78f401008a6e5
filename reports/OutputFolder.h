// The files of a campaign's folder. It is made when it is first written to.
#pragma once

#include "reports/Finding.h"

#include <filesystem>

namespace tilecheck {

class OutputFolder {
public:
  /// Throws InputError if `root` is something other than a folder.
  explicit OutputFolder(const std::filesystem::path &root);

  const std::filesystem::path &path() const { return root; }
  std::filesystem::path folderOf(std::string_view id) const { return root / "findings" / id; }
  /// The shell command, with this program.
  std::string replayCommand(std::string_view id) const;

  /// Writes finding.json in the finding's folder.
  void save(const Finding &finding) const;
  /// Throws InputError if there is no such finding, or if it is damaged.
  Finding load(std::string_view id) const;

private:
  std::filesystem::path root;
};

} // namespace tilecheck
