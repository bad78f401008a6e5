add_subdirectory(faults)
add_subdirectory(generate)
add_subdirectory(running)

add_custom_target(commit BYPRODUCTS commit.inc
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
    -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/commit.inc -P ${PROJECT_SOURCE_DIR}/cmake/Commit.cmake)

tilecheck_library(fuzz
  SOURCES BuiltinSubject.cpp Campaign.cpp Cells.cpp CheckKernel.cpp Explorer.cpp Merge.cpp
    OpenRun.cpp Resources.cpp Scope.cpp Subject.cpp SubjectBuild.cpp
    gate/Changes.cpp gate/Expectations.cpp gate/Gate.cpp gate/GateCases.cpp
    triage/Conditions.cpp triage/Grouping.cpp triage/Investigation.cpp triage/Tiles.cpp
    triage/Triage.cpp
    external/Call.cpp external/CommandSubject.cpp external/IreeLowering.cpp external/IreeOutput.cpp
    external/IreePaths.cpp external/IreeSubject.cpp external/IreeTools.cpp external/ProgramKernel.cpp
    external/Sandbox.cpp external/SpirvTools.cpp external/StandIn.cpp
  PUBLIC tilecheck_faults tilecheck_generate tilecheck_journal tilecheck_running tilecheck_store
  PRIVATE tilecheck_text_input tilecheck_emulator tilecheck_mlir_format tilecheck_npy tilecheck_vulkan deps::llvm)
target_link_options(tilecheck_fuzz INTERFACE
  LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/llvm-symbols.map)
add_dependencies(tilecheck_fuzz commit)
set_source_files_properties(SubjectBuild.cpp PROPERTIES COMPILE_OPTIONS "-isystem;${CMAKE_CURRENT_BINARY_DIR}")
