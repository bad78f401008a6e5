find_program(MLIR_TBLGEN mlir-tblgen HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED NO_DEFAULT_PATH)

set(generated)
function(tablegen_include source output)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${output})
  add_custom_command(OUTPUT ${output} DEPENDS ${source}
    COMMAND ${MLIR_TBLGEN} ${ARGN} -I${MLIR_INCLUDE_DIRS} ${CMAKE_CURRENT_SOURCE_DIR}/${source}
      --write-if-changed -o ${output})
  set(generated ${generated} ${output} PARENT_SCOPE)
endfunction()
foreach(part IN ITEMS dialect attrdef op)
  tablegen_include(dialect/Tile.td tile-${part}.h.inc -gen-${part}-decls)
  tablegen_include(dialect/Tile.td tile-${part}.cpp.inc -gen-${part}-defs)
endforeach()
tablegen_include(passes/Passes.td tile-passes.h.inc -gen-pass-decls -name Tile)

tilecheck_library(codegen
  SOURCES ${generated} Compiler.cpp dialect/LaneLayouts.cpp
    import/Arguments.cpp import/ConfigAttributes.cpp import/ExpandMath.cpp
    import/FunctionBuilder.cpp import/Import.cpp import/ScalarCode.cpp import/SmallFloats.cpp
    dialect/TileAttributes.cpp dialect/TileOps.cpp dialect/TileTiling.cpp
    passes/AccessPlan.cpp passes/AssignLayouts.cpp passes/ConvolutionToIgemm.cpp
    passes/Distribute.cpp passes/Divisibility.cpp passes/FoldGrid.cpp
    passes/IndexBuilder.cpp passes/MapWorkgroups.cpp
    passes/Pad.cpp passes/PlaceBarriers.cpp passes/Prefetch.cpp passes/Promote.cpp
    passes/RoundOnce.cpp
    passes/TileReduction.cpp
    passes/TileWorkgroups.cpp passes/Tiling.cpp passes/VectorizeAccesses.cpp
    amdgpu/CodeObject.cpp amdgpu/ConvertToRocdl.cpp amdgpu/LowerToAmdgpu.cpp amdgpu/MatrixOps.cpp amdgpu/MissingWaits.cpp
    spirv/Binary.cpp spirv/ConvertToSpirv.cpp spirv/EmulateBf16.cpp spirv/Interface.cpp
    spirv/LowerToSpirv.cpp
  PUBLIC tilecheck_config tilecheck_program tilecheck_kernel
  PRIVATE tilecheck_mlir_scalars deps::mlir deps::lld)
target_include_directories(tilecheck_codegen SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
tilecheck_reuse_mlir_header(tilecheck_codegen)
