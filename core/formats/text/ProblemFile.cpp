#include "core/formats/text/ProblemFile.h"

#include "core/formats/text/TextInput.h"
#include "core/problem/Errors.h"
#include "core/problem/ProblemText.h"

#include <fmt/core.h>

namespace tilecheck {

std::vector<ListedProblem> readProblemFile(std::string_view text, std::string_view fileName) {
  text = checkedText(text, fileName);
  std::vector<ListedProblem> problems;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = takeLine(text);
    // Not trimmed, so that the parser's columns are the file's.
    const std::string_view form = line.substr(0, line.find('#'));
    if (trimmed(form).empty())
      continue;
    const std::string_view label = form.size() < line.size() ? line.substr(form.size() + 1) : "";
    try {
      const size_t semicolon = std::min(form.find(';'), form.size());
      problems.push_back(
          {parseProblem(form.substr(0, semicolon)), number, std::string(trimmed(label))});
      for (std::string_view rest = form.substr(std::min(semicolon + 1, form.size()));
           !trimmed(rest).empty();)
        problems.back().settings.emplace_back(takeWord(rest));
    } catch (const InputError &error) {
      throw InputError(fmt::format("{}:{}: {}", fileName, number, error.what()));
    }
  }
  return problems;
}

} // namespace tilecheck
