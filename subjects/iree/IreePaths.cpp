#include "subjects/iree/IreePaths.h"

#include <fmt/format.h>

namespace tilecheck::iree {

std::string Path::describe() const {
  return flags.empty() ? "No flags" : fmt::to_string(fmt::join(flags, " "));
}

bool Path::isForAmd() const { return describe().find("llvmgpu") != std::string::npos; }

std::span<const Path> paths() {
  const std::string gpu = "--iree-codegen-llvmgpu-";
  const std::string dispatch = "--iree-dispatch-creation-";
  const std::string noIgemm = gpu + "use-igemm=false";
  const std::string noTileAndFuse = gpu + "use-tile-and-fuse-matmul=false";
  static const std::vector<Path> all{
      {"default", {}},
      {"single-dispatch",
       {"--iree-preprocessing-pass-pipeline=builtin.module(util.func(iree-preprocessing-make-"
        "single-dispatch))"}},
      {"direct-conv", {noIgemm, gpu + "use-direct-convolution"}},
      {"no-conv-padding", {gpu + "igemm-pad-convolution=false"}},
      {"vector-distribute", {noIgemm, noTileAndFuse}},
      {"generic", {noIgemm, noTileAndFuse, gpu + "test-tile-and-fuse-vectorize"}},
      {"split-reduction", {dispatch + "enable-split-reduction"}},
      {"fuse-padding", {dispatch + "enable-fuse-padding-into-linalg-consumer-ops"}},
      {"data-tiling", {dispatch + "data-tiling"}},
      {"direct-load", {"--iree-llvmgpu-use-direct-load"}},
      {"O3", {"--iree-opt-level=O3"}},
  };
  return all;
}

} // namespace tilecheck::iree
