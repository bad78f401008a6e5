tilecheck_library(command_subject SOURCES CommandKind.cpp
  PUBLIC tilecheck_program_subjects PRIVATE deps::llvm)
