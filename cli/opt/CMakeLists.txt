add_executable(tilecheck-opt TilecheckOpt.cpp)
target_link_libraries(tilecheck-opt PRIVATE tilecheck_codegen processor_check deps::mlir)
tilecheck_reuse_mlir_header(tilecheck-opt)
