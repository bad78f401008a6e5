// What the reader knows of a graph's tensors, and how it asks a node for its attributes.
#pragma once

#include "core/problem/Tensor.h"

#include <onnx/onnx_pb.h>

#include <optional>

namespace tilecheck::onnx_model {

using Integers = std::vector<int64_t>;

/// Only tensors this small have their elements followed; sizes are computed from no larger ones.
inline constexpr int64_t maxConstantElements = 64;

/// A tensor whose shape is known and `isReasonable`.
struct Value {
  /// A `TensorProto::DataType`.
  int type = 0;
  Shape shape;
  /// All its elements, if it is a small constant of integers or booleans, or of f32.
  std::optional<Integers> integers;
  std::optional<std::vector<float>> floats;
};

/// A node's inputs; null for an optional one that is left out.
using NodeInputs = std::vector<const Value *>;

/// Within a Problem's limits, zeros aside, so that arithmetic on it cannot overflow.
bool isReasonable(const Shape &shape);

std::optional<Value> valueOf(const onnx::TensorProto &tensor);

/// Whether it is one of ONNX's own operators, and among `names`, which spaces separate.
bool isOperator(const onnx::NodeProto &node, std::string_view names);
std::string labelOf(const onnx::NodeProto &node);

const onnx::AttributeProto *findAttribute(const onnx::NodeProto &node, std::string_view name);
int64_t integerAttribute(const onnx::NodeProto &node, std::string_view name, int64_t fallback);
std::optional<Integers> integersAttribute(const onnx::NodeProto &node, std::string_view name);

} // namespace tilecheck::onnx_model
