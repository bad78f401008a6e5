// The words of an input with those of its `--batch` files in their places, within the limits.
#pragma once

#include "core/formats/benchdnn/BenchdnnFormat.h"
#include "core/formats/benchdnn/Words.h"

#include <map>

namespace tilecheck::benchdnn {

class Includes {
public:
  using Visit = std::function<void(const Word &, const Place &)>;

  explicit Includes(const IncludeLoader &load) : load(load) {}

  /// May be called again, and then loads nothing twice. Throws InputError, with the place.
  void forEachWord(std::string_view text, std::string_view fileName, const Visit &visit);

private:
  using File = std::pair<const std::filesystem::path, std::string>;

  void walk(std::string_view text, const std::filesystem::path &path, const Visit &visit);
  const File &find(const std::string &name);
  const File &admit(const std::string &name);

  const IncludeLoader &load;
  std::map<std::filesystem::path, std::string> loaded;
  /// The files being read, outermost first.
  std::vector<std::filesystem::path> open;
  int includes = 0;
  int64_t bytes = 0;
};

} // namespace tilecheck::benchdnn
