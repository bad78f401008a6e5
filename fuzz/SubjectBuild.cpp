#include "fuzz/SubjectBuild.h"

#include "fuzz/external/IreeTools.h"

#include <fmt/core.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/xxhash.h>

#include <set>

#include "commit.inc"

namespace tilecheck {
namespace {

namespace fs = std::filesystem;

/// `iree-compile` is only a stub in front of a library, beside it or in ../lib.
std::set<fs::path> librariesOf(const iree::Tools &tools) {
  std::set<fs::path> libraries;
  std::error_code noFolder;
  for (const char *relative : {".", "../lib"})
    for (const fs::directory_entry &entry :
         fs::directory_iterator(tools.compiler.parent_path() / relative, noFolder))
      if (entry.path().filename().string().starts_with("libIREECompiler.so") && !entry.is_symlink())
        libraries.insert(entry.path());
  return libraries;
}

} // namespace

SubjectBuild buildOf(const Request &request, double seconds) {
  SubjectBuild build;
  std::vector<fs::path> files{"/proc/self/exe"};
  files.insert(files.end(), request.command.begin(), request.command.end());
  if (request.subject == "builtin")
    build = {builtinVersion, builtinCommit};
  if (request.subject == "iree") {
    const iree::Tools &tools = iree::toolsIn(request.ireeBin, seconds);
    const auto [version, commit] = llvm::StringRef(tools.version).split(" @ ");
    build = {version.str(), commit.str()};
    files.insert(files.end(), {tools.compiler, tools.runner});
    llvm::append_range(files, librariesOf(tools));
  }
  std::error_code notAFile;
  for (const fs::path &file : files)
    if (fs::is_regular_file(file, notAFile))
      if (const auto contents = llvm::MemoryBuffer::getFile(file.string(), /*IsText=*/false,
                                                            /*RequiresNullTerminator=*/false))
        build.binaries += fmt::format("{:016x}", llvm::xxh3_64bits((*contents)->getBuffer()));
  return build;
}

} // namespace tilecheck
