// The meaning of Conv, ConvTranspose, MatMul and Gemm.
#pragma once

#include "core/formats/onnx/Graph.h"
#include "core/formats/text/Layer.h"

namespace tilecheck::onnx_model {

inline bool isLayer(const onnx::NodeProto &node) {
  return isOperator(node, "Conv ConvTranspose MatMul Gemm");
}

/// `shapes` are those of the inputs that are not left out, and `type` is the type of all of them.
/// The problem is not yet validated. Throws InputError for a node that breaks ONNX's rules, and
/// Inexpressible.
Problem layerProblem(const onnx::NodeProto &node, const std::vector<Extents> &shapes,
                     ElementType type);

} // namespace tilecheck::onnx_model
