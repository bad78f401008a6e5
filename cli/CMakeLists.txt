add_subdirectory(opt)
add_subdirectory(run)

tilecheck_library(cli_common SOURCES common/Flags.cpp common/Printing.cpp
  PUBLIC tilecheck_running CLI11::CLI11)

tilecheck_library(inputs SOURCES Inputs.cpp
  PUBLIC tilecheck_fuzz PRIVATE tilecheck_mlir_format tilecheck_problem_file)

add_executable(tilecheck
  Bundles.cpp Check.cpp Compile.cpp Doctor.cpp Emulate.cpp Explain.cpp Fuzz.cpp List.cpp Main.cpp
  Progress.cpp Replay.cpp Run.cpp)
add_dependencies(tilecheck amdhip64)
target_compile_definitions(tilecheck PRIVATE TILECHECK_VERSION="${PROJECT_VERSION}")
target_link_libraries(tilecheck PRIVATE tilecheck_inputs tilecheck_mlir_format tilecheck_cli_common fmt::fmt)
