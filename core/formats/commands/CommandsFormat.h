// Commands of ROCm's drivers, in a list, a script or a log: convolutions for MIOpenDriver and
// iree-boo-driver, and matmuls for hipblaslt-bench and rocblas-bench. One log may have all four.
//
//   MIOpen(HIP): Command ./bin/MIOpenDriver convfp16 -n 8 -c 64 -H 56 -W 56 -k 64 -F 1
//   hipblaslt-bench -m 1024 -n 512 -k 64 --transA T --precision bf16_r
//
// Other operations, and lines with no command, are skipped. docs/inputs.md has the flags.
#pragma once

#include "core/formats/text/Reading.h"

namespace tilecheck {

/// `fileName` is empty for a command typed as an argument. Throws InputError.
Reading readCommands(std::string_view text, std::string_view fileName,
                     const ReadOptions &options = {});

} // namespace tilecheck
