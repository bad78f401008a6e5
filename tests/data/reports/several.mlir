// RUN: iree-compile %s --split-input-file | FileCheck %s (((
!lhs = tensor<2x3xf32>
#config = #iree_gpu.lowering_config<{workgroup = [64, 64, 0], promote_operands = [0, 1]}>
module @report attributes {hal.device.targets = [#hal.device.target<"hip">]} {
  func.func private @product(%a: !lhs, %b: tensor<3x2xf32>) -> tensor<2x2xf32> {
    %z = arith.constant dense<0.0> : tensor<2x2xf32>
    %c = linalg.matmul {lowering_config = #config} ins(%a, %b : !lhs, tensor<3x2xf32>)
        outs(%z : tensor<2x2xf32>) -> tensor<2x2xf32> loc("model.py":7:1)
    return %c : tensor<2x2xf32>
  }
  func.func @weighted(%a: !lhs {iree.abi.name = "x"}) -> tensor<2x2xf32> {
    %w = arith.constant dense<[[1.0, 2.0], [3.0, 4.0], [5.0, 0.5]]> : tensor<3x2xf32>
    %c = call @product(%a, %w) : (!lhs, tensor<3x2xf32>) -> tensor<2x2xf32>
    return %c : tensor<2x2xf32>
  }
  func.func @other(%a: !lhs) -> !lhs {
    return %a : !lhs
  }
}

// -----

// Nothing but a comment.

// -----

!lhs = tensor<4xi8>
func.func @weighted(%a: !lhs) -> tensor<i32> {
  %w = arith.constant dense_resource<weights> : !lhs
  %seven = arith.constant dense<7> : tensor<i32>
  %c = linalg.dot ins(%a, %w : !lhs, !lhs) outs(%seven : tensor<i32>) -> tensor<i32>
  return %c : tensor<i32>
}
func.func @elided(%a: tensor<5xi8>, %z: tensor<i32>) -> tensor<i32> {
  %w = arith.constant dense_resource<__elided__> : tensor<5xi8>
  %c = linalg.dot ins(%a, %w : tensor<5xi8>, tensor<5xi8>) outs(%z : tensor<i32>) -> tensor<i32>
  return %c : tensor<i32>
}
{-# dialect_resources: {builtin: {weights: "0x01000000010203FF"}} #-}
