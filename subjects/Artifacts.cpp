#include "subjects/Artifacts.h"

#include "core/formats/npy/Npy.h"
#include "core/support/Files.h"

namespace tilecheck {

void Artifacts::save(const std::string &name, std::string_view contents) const {
  if (!areWanted())
    return;
  std::filesystem::create_directories((folder / name).parent_path());
  writeFile(folder / name, contents);
}

void Artifacts::save(const std::string &name, const Tensor &tensor) const {
  if (areWanted() && hasNpyType(tensor.type()))
    save(name + ".npy", writeNpy(tensor));
  else
    save(name + ".bin",
         {reinterpret_cast<const char *>(tensor.bytes().data()), tensor.bytes().size()});
}

} // namespace tilecheck
