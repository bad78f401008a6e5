// Takes away what front ends and IREE put around a computation: calls, imports and exports,
// barriers, dispatch regions and globals. IREE's ops come in the generic form, unregistered.
#pragma once

#include "core/formats/mlir/ReadingContext.h"

namespace tilecheck::reader {

struct Function {
  /// A func.func or a util.func with a body.
  Operation *op;
  std::string name;
  /// Any others stand for globals.
  size_t ownArguments;
  /// Whether a program could call it, in the file as it stands, with only its own arguments.
  bool isCallable;
};

/// The functions in `top` that are more than another's helper, each rewritten in place.
std::vector<Function> unwrapFunctions(Block &top);

} // namespace tilecheck::reader
