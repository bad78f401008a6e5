add_subdirectory(faults)
add_subdirectory(generate)
add_subdirectory(running)

tilecheck_library(fuzz
  SOURCES BuiltinSubject.cpp Campaign.cpp Cells.cpp CheckKernel.cpp Explorer.cpp Scope.cpp Subject.cpp
    Triage.cpp
    external/Call.cpp external/CommandSubject.cpp external/IreeOutput.cpp external/IreePaths.cpp
    external/IreeSubject.cpp external/IreeTools.cpp external/ProgramKernel.cpp external/Sandbox.cpp
    external/SpirvTools.cpp external/StandIn.cpp
  PUBLIC tilecheck_faults tilecheck_generate tilecheck_journal tilecheck_running
  PRIVATE tilecheck_emulator tilecheck_mlir_format tilecheck_npy tilecheck_vulkan deps::llvm)
target_link_options(tilecheck_fuzz INTERFACE
  LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/llvm-symbols.map)
