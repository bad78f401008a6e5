// The onnx library's shape inference, for one node at a time.
//
// The library trusts its input: a stride of 0 or an axis out of range ends the process. So it is
// asked only about the operators listed here, and only about nodes that have been checked.
#pragma once

#include "core/formats/onnx/Graph.h"

namespace tilecheck::onnx_model {

/// The type and shape of each output, as far as they are known; perhaps fewer than the node has.
std::vector<std::optional<Value>> inferOutputs(const onnx::NodeProto &node,
                                               const NodeInputs &inputs, int opset);

} // namespace tilecheck::onnx_model
