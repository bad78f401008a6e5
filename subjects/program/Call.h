// A problem as a call of an MLIR function, with a file for each tensor.
#pragma once

#include "core/formats/mlir/MlirFormat.h"
#include "core/result/ResultRecord.h"

#include <variant>

namespace tilecheck {

struct TensorFile {
  /// Without its ending, which is .npy, or .bin for raw bytes where NumPy lacks the type.
  std::string stem;
  ElementType type;
  Shape shape;
  /// Its place in `Problem::inputs`. One that has none holds zeros.
  int input = -1;

  std::string name() const;
};

struct Call {
  std::string mlir, function;
  /// A number is the size of a dynamic loop.
  std::vector<std::variant<TensorFile, int64_t>> arguments;
  TensorFile result;
};

/// The user's own text, if the request has one.
std::string mlirOf(const Request &request, const Problem &problem);

/// An event says why the user's function cannot be called.
std::variant<Call, CheckerEvent> callOf(const Request &request, const Problem &problem);

} // namespace tilecheck
