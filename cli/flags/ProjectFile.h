// tilecheck.toml, which holds the flags that a team would otherwise type every time.
// docs/commands.md gives its rules.
#pragma once

#include <CLI/CLI.hpp>

namespace tilecheck::cli {

/// Adds `--config FILE`. By default that is the nearest tilecheck.toml, from the working folder up
/// to the top of its git repository. Parsing then throws InputError for a file that is wrong.
void addProjectFile(CLI::App &app);

} // namespace tilecheck::cli
