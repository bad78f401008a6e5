func.func @main(%a: !torch.vtensor<[?,3,8,8],f32>, %w: !torch.vtensor<[4,3,3,3],f32>) -> !torch.vtensor<[?,4,8,8],f32> {
  %b = torch.vtensor.literal(dense<[1.0,2.0,3.0,4.5]> : tensor<4xf32>) : !torch.vtensor<[4],f32>
  %one = torch.constant.int 1
  %zero = torch.constant.int 0
  %false = torch.constant.bool false
  %ones = torch.prim.ListConstruct %one, %one : (!torch.int, !torch.int) -> !torch.list<int>
  %zeros = torch.prim.ListConstruct %zero, %zero : (!torch.int, !torch.int) -> !torch.list<int>
  %c = torch.aten.convolution %a, %w, %b, %ones, %ones, %ones, %false, %zeros, %one : !torch.vtensor<[?,3,8,8],f32>, !torch.vtensor<[4,3,3,3],f32>, !torch.vtensor<[4],f32>, !torch.list<int>, !torch.list<int>, !torch.list<int>, !torch.bool, !torch.list<int>, !torch.int -> !torch.vtensor<[?,4,8,8],f32>
  %r = torch.aten.relu %c : !torch.vtensor<[?,4,8,8],f32> -> !torch.vtensor<[?,4,8,8],f32>
  return %r : !torch.vtensor<[?,4,8,8],f32>
}

// -----

util.global private @w = dense<[[1.0,2.0],[3.0,4.0]]> : tensor<2x2xf32>
util.func public @f(%v: !hal.buffer_view) -> !hal.buffer_view {
  %a = hal.tensor.import %v "a" : !hal.buffer_view -> tensor<3x2xf32>
  %w = util.global.load @w : tensor<2x2xf32>
  %z = util.unfoldable_constant dense<0.0> : tensor<3x2xf32>
  %d = flow.dispatch.region -> (tensor<3x2xf32>) {
   %c = linalg.matmul ins(%a, %w : tensor<3x2xf32>, tensor<2x2xf32>) outs(%z : tensor<3x2xf32>) -> tensor<3x2xf32>
   flow.return %c : tensor<3x2xf32>
  }
  %r = hal.tensor.export %d : tensor<3x2xf32> -> !hal.buffer_view
  util.return %r : !hal.buffer_view
}

// -----

func.func @tosa(%a: tensor<1x5x3xf32>, %b: tensor<1x3x6xf32>) -> tensor<1x5x6xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %c = tosa.matmul %a, %b, %zero, %zero : (tensor<1x5x3xf32>, tensor<1x3x6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x5x6xf32>
  return %c : tensor<1x5x6xf32>
}
