#include "cli/Tilecheck.h"

#include "cli/flags/CommandLine.h"

int tilecheck::cli::runTilecheck(int argc, char **argv) {
  return exitCodeOf("tilecheck", [&] {
    CommandLine line;
    addCheckingCommands(line);
    addTriageCommands(line);
    addInspectingCommands(line);
    return line.run(argc, argv);
  });
}
