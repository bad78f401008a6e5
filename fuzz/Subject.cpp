#include "core/problem/Names.h"
#include "fuzz/BuiltinSubject.h"
#include "fuzz/external/CommandSubject.h"
#include "fuzz/external/IreePaths.h"
#include "fuzz/external/IreeSubject.h"

#include <fmt/core.h>

namespace tilecheck {
namespace {

void checkName(std::initializer_list<std::string_view> names, std::string_view name,
               const char *what) {
  entryNamed<std::string_view>(names, name, what, std::identity());
}

void checkFlags(const Request &request) {
  auto onlyFor = [&](const char *subject, const char *flag, bool isGiven) {
    if (isGiven && request.subject != subject)
      throw InputError(fmt::format("{} goes with --subject {}, and the subject is {}", flag,
                                   subject, request.subject));
  };
  onlyFor("builtin", "--set", !request.settings.empty());
  onlyFor("builtin", "--fault", !request.faults.empty());
  onlyFor("iree", "--iree-bin", !request.ireeBin.empty());
  onlyFor("iree", "--iree-flag", !request.ireeFlags.empty());
  onlyFor("command", "--command", !request.command.empty());
  for (const std::string &flag : request.ireeFlags)
    if (!flag.starts_with('-'))
      throw InputError(fmt::format(
          "--iree-flag: '{}' is no flag; write it as in --iree-flag=--iree-opt-level=O2", flag));
}

} // namespace

std::vector<PathName> pathsOf(std::string_view subject) {
  checkName({"builtin", "iree", "command"}, subject, "subject");
  if (subject == "command")
    return {{"default", "Whatever the program does"}};
  std::vector<PathName> paths;
  if (subject == "iree")
    for (const iree::Path &path : iree::paths())
      paths.push_back({std::string(path.name), path.describe(),
                       path.isForAmd() ? std::optional(Backend::Amdgpu) : std::nullopt});
  else
    for (Path path : allPaths())
      paths.push_back({std::string(toString(path)), std::string(describe(path)), backendOf(path)});
  return paths;
}

std::unique_ptr<Subject> makeSubject(const Request &request, double seconds) {
  const std::vector<PathName> paths = pathsOf(request.subject);
  checkName({"emulator", "vulkan", "hip"}, request.device, "device");
  checkFlags(request);
  if ((targetOf(request).backend() == Backend::Spirv) != (request.device == "vulkan"))
    throw InputError(fmt::format("--device {} cannot run the code of --target {}", request.device,
                                 request.target));
  entryNamed<PathName>(paths, request.path, "path", &PathName::name);
  if (request.subject == "iree")
    return makeIreeSubject(request, seconds);
  if (request.subject == "command")
    return makeCommandSubject(request, seconds);
  return std::make_unique<BuiltinSubject>(request);
}

} // namespace tilecheck
