add_library(processor_check INTERFACE)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64" AND NOT TILECHECK_NATIVE)
  add_library(processor_check_object OBJECT common/Processor.cpp)
  target_compile_options(processor_check_object PRIVATE -march=x86-64)
  target_link_libraries(processor_check INTERFACE $<TARGET_OBJECTS:processor_check_object>)
endif()

add_subdirectory(opt)
add_subdirectory(run)

tilecheck_library(cli_common SOURCES common/Flags.cpp common/Printing.cpp
  PUBLIC tilecheck_running CLI11::CLI11)

tilecheck_library(inputs SOURCES InputData.cpp Inputs.cpp
  PUBLIC tilecheck_fuzz tilecheck_text_input
  PRIVATE tilecheck_benchdnn_format tilecheck_miopen_format tilecheck_mlir_format tilecheck_onnx_format
    tilecheck_npy tilecheck_problem_file)

add_executable(tilecheck
  Bisect.cpp Bundles.cpp Check.cpp Compile.cpp Doctor.cpp Emulate.cpp Explain.cpp Findings.cpp Fuzz.cpp
  Gate.cpp List.cpp Main.cpp Merge.cpp Progress.cpp Replay.cpp Report.cpp Run.cpp Spawn.cpp
  flags/Checking.cpp flags/CommandLine.cpp flags/Inspecting.cpp flags/Triage.cpp)
# The program looks for its suites beside its own folder.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/tilecheck)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/suites ${PROJECT_BINARY_DIR}/share/tilecheck/suites SYMBOLIC)
add_dependencies(tilecheck amdhip64)
target_compile_definitions(tilecheck PRIVATE TILECHECK_VERSION="${PROJECT_VERSION}")
target_link_libraries(tilecheck PRIVATE tilecheck_inputs tilecheck_mlir_format tilecheck_cli_common
  tilecheck_pages processor_check fmt::fmt)
