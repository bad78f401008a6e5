// The program `tilecheck` as a function, for a program that adds a kind of subject to it.
#pragma once

namespace tilecheck::cli {

/// Returns the exit code.
int runTilecheck(int argc, char **argv);

} // namespace tilecheck::cli
