#include "cli/flags/SubjectFlags.h"

#include "subjects/registry/Registry.h"

namespace tilecheck::cli {
namespace {

bool isChosen(SubjectFlags which, const SubjectKind &kind, const SubjectFlag &flag) {
  switch (which) {
  case SubjectFlags::All:
    return true;
  case SubjectFlags::Builds:
    return flag.locatesBuild;
  case SubjectFlags::FrontEnds:
    return flag.locatesBuild && kind.lowerToLinalg;
  case SubjectFlags::Baselines:
    return flag.locatesBuild && kind.hashesCode;
  }
  return false;
}

} // namespace

void addSubjectFlags(CLI::App &command, SubjectFlags which, SubjectOptions &options) {
  const bool isBaseline = which == SubjectFlags::Baselines;
  for (const SubjectKind &kind : subjectKinds())
    for (const SubjectFlag &flag : kind.flags) {
      const std::string name = (isBaseline ? "--baseline-" : "--") + flag.name;
      if (!isChosen(which, kind, flag) || command.get_option_no_throw(name))
        continue;
      const std::string help =
          isBaseline ? "Compare with this build, and not with a file" : flag.help;
      auto add = [&](const std::string &text) { flag.addTo(options, text); };
      if (flag.shape == SubjectFlag::Shape::Repeated)
        command
            .add_option_function<std::vector<std::string>>(
                name, [add](const auto &texts) { std::ranges::for_each(texts, add); }, help)
            ->allow_extra_args(false);
      else
        command.add_option_function<std::string>(name, add, help)
            ->type_name(flag.shape == SubjectFlag::Shape::Path ? "PATH" : "TEXT");
    }
}

} // namespace tilecheck::cli
