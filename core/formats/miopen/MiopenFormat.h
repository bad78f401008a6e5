// Convolutions as MIOpenDriver and iree-boo-driver are told them, in a list, a script or a log.
//
//   MIOpen(HIP): Command ./bin/MIOpenDriver convfp16 -n 8 -c 64 -H 56 -W 56 -k 64 -F 1
//
// A command gives one problem for each direction that it asks for, labelled with that direction.
// Other operations, and lines with no command, are skipped. docs/inputs.md has the flags.
#pragma once

#include "core/formats/text/Reading.h"

namespace tilecheck {

/// `fileName` is empty for a command typed as an argument. Throws InputError.
Reading readMiopen(std::string_view text, std::string_view fileName,
                   const ReadOptions &options = {});

} // namespace tilecheck
