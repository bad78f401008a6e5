// Exporters compute the shapes for Reshape and its like with small integer tensors. This follows
// that arithmetic, of which the onnx library follows too little.
#pragma once

#include "core/formats/onnx/Graph.h"

namespace tilecheck::onnx_model {

/// The output of a Constant node.
std::optional<Value> constantOf(const onnx::NodeProto &node);

/// The elements of the node's first output, whose type and shape `output` has, if they are known.
std::optional<Integers> foldIntegers(const onnx::NodeProto &node, const NodeInputs &inputs,
                                     const Value &output);

} // namespace tilecheck::onnx_model
