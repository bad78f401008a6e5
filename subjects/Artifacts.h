// The files that explain a finding. With no folder, nothing is written.
#pragma once

#include "core/problem/Tensor.h"

#include <filesystem>
#include <string_view>

namespace tilecheck {

class Artifacts {
public:
  Artifacts() = default;
  explicit Artifacts(std::filesystem::path folder) : folder(std::move(folder)) {}

  bool areWanted() const { return !folder.empty(); }
  /// `name` may have folders in it.
  void save(const std::string &name, std::string_view contents) const;
  /// As NAME.npy, or as raw NAME.bin if NumPy lacks the type.
  void save(const std::string &name, const Tensor &tensor) const;

private:
  std::filesystem::path folder;
};

} // namespace tilecheck
