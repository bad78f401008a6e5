tilecheck_library(iree_subject
  SOURCES IreeKind.cpp IreeLowering.cpp IreeOutput.cpp IreePaths.cpp IreeSubject.cpp IreeTools.cpp
  PUBLIC tilecheck_program_subjects
  PRIVATE tilecheck_mlir_format tilecheck_npy tilecheck_vulkan deps::llvm)
