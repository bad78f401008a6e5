#include "cli/flags/CommandLine.h"

int main(int argc, char **argv) {
  using namespace tilecheck::cli;
  return exitCodeOf("tilecheck", [&] {
    CommandLine line;
    addCheckingCommands(line);
    addTriageCommands(line);
    addInspectingCommands(line);
    return line.run(argc, argv);
  });
}
