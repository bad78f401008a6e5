// The shapes of a graph's tensors for one choice of sizes for its symbolic dimensions. With numbers
// in place of symbols every shape can be computed; what differs between two choices is dynamic.
#pragma once

#include "core/formats/onnx/Graph.h"

#include <memory>
#include <unordered_map>

namespace tilecheck::onnx_model {

struct SymbolSizes {
  int64_t batch, other;
  /// Replaces a batch size that the model gives as a number.
  std::optional<int64_t> staticBatch;
};

class Shapes {
public:
  Shapes(const onnx::ModelProto &model, const SymbolSizes &sizes);

  /// Null if its shape is unknown.
  const Value *find(const std::string &tensor) const;
  /// For such a tensor: where the knowledge ended, as "no shape follows from Loop 'x'".
  std::string whyUnknown(const std::string &tensor) const;

private:
  void bindInputs(const onnx::GraphProto &graph);
  void bindInput(const onnx::ValueInfoProto &input, bool isWeight);
  /// What the model itself says, for when nothing can be inferred. A first dimension that it leaves
  /// open is that of `source`, the first input of the tensor's operator.
  std::optional<Value> declaredValue(const std::string &tensor, const Value *source) const;
  /// For a Reshape whose first extent is written in: its output at the model's own batch size,
  /// where a -1 has not swallowed the new one. Otherwise null.
  const Value *reshapedAsExported(const onnx::NodeProto &node) const;
  std::vector<std::optional<Value>> outputsOf(const onnx::NodeProto &node,
                                              const NodeInputs &inputs) const;
  void follow(const onnx::NodeProto &node);

  SymbolSizes sizes;
  /// Null unless a static batch is replaced.
  std::unique_ptr<Shapes> asExported;
  int opset = 1;
  /// The first dimension of the first input; -1 if that is a symbol.
  std::optional<int64_t> exportedBatch;
  std::unordered_map<std::string, int64_t> symbols;
  std::unordered_map<std::string, const onnx::TypeProto *> declared;
  std::unordered_map<std::string, Value> values;
  std::unordered_map<std::string, const onnx::NodeProto *> culprits;
};

} // namespace tilecheck::onnx_model
