// A kind of compiler that tilecheck can test. Each has a folder here, and is listed once, in
// registry/Registry.cpp. The commands learn its flags, paths and version through this interface.
#pragma once

#include "subjects/Subject.h"

#include <filesystem>

namespace tilecheck {

struct SubjectFlag {
  enum class Shape : uint8_t {
    /// One file or folder.
    Path,
    /// A program and its arguments, typed as a shell would take them.
    Command,
    /// The flag may be repeated, and gives one word each time.
    Repeated,
  };

  /// Without its dashes, such as "iree-bin".
  std::string name;
  /// The flag's key in `SubjectOptions`, such as "iree_bin".
  std::string field;
  Shape shape;
  std::string help;
  /// The words of one use of the flag, with paths made absolute, since a subject runs in another
  /// folder. Throws InputError.
  std::function<std::vector<std::string>(const std::string &)> parse;
  /// Whether it says where the build is. `replay`, `bisect` and a baseline put another in its
  /// place. A kind has at most one such flag.
  bool locatesBuild = false;

  /// Adds one use of the flag.
  void addTo(SubjectOptions &options, const std::string &text) const;
  /// The words that the options hold for it. Empty if it was not given.
  std::vector<std::string> wordsIn(const SubjectOptions &options) const;
  /// What to type for those words: one text for each use of the flag.
  std::vector<std::string> textsOf(const std::vector<std::string> &words) const;
};

struct PathName {
  std::string name, description;
  /// The only kind of target that it is for, if there is one.
  std::optional<Backend> backend;
};

struct SubjectBuild {
  /// Either is empty if the subject does not say.
  std::string version, commit;
  /// What the summary of a run calls it.
  std::string title;
  /// The build has changed if one of these has.
  std::vector<std::filesystem::path> files;
};

/// A line of `tilecheck doctor`.
struct Diagnosis {
  std::string name;
  /// Says what is there. Throws InputError or HarnessError, with the remedy, if it does not work.
  std::function<std::string()> describe;
};

struct SubjectKind {
  /// As `--subject` spells it.
  std::string name;
  std::vector<SubjectFlag> flags;
  std::vector<PathName> paths;

  /// Whether it takes `--set` and `--fault`.
  bool takesSettings = false;
  /// Whether it compiles for the target that it is given, so that a failure is worth trying on
  /// other targets.
  bool honoursTarget = true;
  /// Whether its records have a hash of its output, by which the gate can compare two builds.
  bool hashesCode = false;

  /// Programs that these two run may take `seconds` in all. Both throw InputError if the options
  /// name none that works.
  std::function<std::unique_ptr<Subject>(const Request &, double seconds)> make;
  std::function<SubjectBuild(const SubjectOptions &, double seconds)> describeBuild;
  std::function<std::vector<Diagnosis>(const SubjectOptions &)> diagnose;
  /// Optional. Fills in the options that the user left open.
  std::function<void(SubjectOptions &)> addDefaults;
  /// Optional. Turns MLIR in the compiler's own dialects into linalg, as `MlirOptions::lower` does.
  /// This serves whichever subject is under test.
  std::function<std::string(const SubjectOptions &, const std::string &mlir)> lowerToLinalg;

  /// Null if no flag locates its build.
  const SubjectFlag *buildFlag() const;
};

} // namespace tilecheck
