// Named ops that MLIR no longer has, but that older bug reports do.
#pragma once

#include <string>

namespace tilecheck::reader {

/// With each transposing matmul written as MLIR now has it. Every line keeps its number.
std::string withoutRetiredOps(std::string_view text);

} // namespace tilecheck::reader
