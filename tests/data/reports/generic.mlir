// IREE's wrappers, in the generic form that it prints them in.
"util.global"() <{initial_value = dense<2.0> : tensor<3xf32>, sym_name = "w"}> : () -> ()
"util.func"() <{sym_name = "main$async"}> ({
^bb0(%view: !hal.buffer_view, %fence: !hal.fence):
  %zero = arith.constant dense<0.0> : tensor<2xf32>
  %a = "hal.tensor.import"(%view, %fence) <{target_encoding = tensor<2x3xf32>}> : (!hal.buffer_view, !hal.fence) -> tensor<2x3xf32>
  %w = "util.global.load"() <{global = @w}> : () -> tensor<3xf32>
  %c = "flow.dispatch.region"() ({
    %p = linalg.matvec ins(%a, %w : tensor<2x3xf32>, tensor<3xf32>) outs(%zero : tensor<2xf32>) -> tensor<2xf32>
    "flow.return"(%p) : (tensor<2xf32>) -> ()
  }) : () -> tensor<2xf32>
  %above = arith.cmpf ugt, %c, %zero : tensor<2xf32>
  %relu = arith.select %above, %c, %zero : tensor<2xi1>, tensor<2xf32>
  %done = "hal.tensor.barrier"(%relu, %fence) : (tensor<2xf32>, !hal.fence) -> tensor<2xf32>
  %out = "hal.tensor.export"(%done) <{source_encoding = tensor<2xf32>}> : (tensor<2xf32>) -> !hal.buffer_view
  "util.return"(%out) : (!hal.buffer_view) -> ()
}) {iree.abi.model = "coarse-fences"} : () -> ()
"util.func"() <{sym_name = "main"}> ({
^bb0(%view: !hal.buffer_view):
  %fence = "util.null"() : () -> !hal.fence
  %out = "util.call"(%view, %fence) <{callee = @main$async}> : (!hal.buffer_view, !hal.fence) -> !hal.buffer_view
  "util.return"(%out) : (!hal.buffer_view) -> ()
}) : () -> ()
