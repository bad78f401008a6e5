#include "cli/Tilecheck.h"

int main(int argc, char **argv) { return tilecheck::cli::runTilecheck(argc, argv); }
