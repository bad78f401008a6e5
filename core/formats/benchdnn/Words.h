// One file as a stream of options and descriptors, without its comments and its log's prefixes.
#pragma once

#include "core/formats/text/Reading.h"

namespace tilecheck::benchdnn {

struct Word {
  enum class Kind : uint8_t {
    Argument,
    /// A run of the program begins, with none of the settings of those before.
    NewCommand,
    /// A line of a log or script that has nothing for benchdnn.
    OtherLine,
  };

  Kind kind;
  std::string text;
};

class Words {
public:
  /// Throws InputError unless `text` is text.
  Words(std::string_view text, std::string_view fileName);
  Words(const Words &) = delete;

  /// Nothing at the end. Throws InputError, with the place.
  std::optional<Word> next();
  /// Where the last word began.
  const Place &place() const { return wordPlace; }

private:
  void nextLine();
  std::optional<Word> startLine();
  /// Empty at the end of the line.
  std::string takePiece();
  std::string takePieceOfAnyLine();
  bool takeJoiningBackslash(std::string_view word);
  std::string takeJoinedWord();

  std::string shown;
  /// What is left of `shown` after this line, and of this line.
  std::string_view text, line;
  /// What follows a shell's operator on this line, which may be another command.
  std::string_view afterCommand;
  int lineNumber = 0;
  bool isLog = false;
  Place wordPlace;
};

} // namespace tilecheck::benchdnn
