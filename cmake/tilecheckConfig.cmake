# What find_package(tilecheck) gives: the program, as tilecheck::tilecheck, and tilecheck_add_gate.
if(NOT TARGET tilecheck::tilecheck)
  get_filename_component(_tilecheck "${CMAKE_CURRENT_LIST_DIR}/../../../bin/tilecheck" REALPATH)
  add_executable(tilecheck::tilecheck IMPORTED)
  set_target_properties(tilecheck::tilecheck PROPERTIES IMPORTED_LOCATION "${_tilecheck}")
  unset(_tilecheck)
endif()

# tilecheck_add_gate(NAME EXPECTATIONS file [INPUTS input...] [FLAGS flag...] [DEPENDS target...])
# The test NAME, which runs `tilecheck gate`, and the target NAME-update, which rewrites the file.
# Paths are from the current source folder.
function(tilecheck_add_gate name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "EXPECTATIONS" "INPUTS;FLAGS;DEPENDS")
  if(NOT ARG_EXPECTATIONS OR ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "tilecheck_add_gate takes a name, EXPECTATIONS, and then INPUTS, FLAGS or DEPENDS")
  endif()
  set(gate gate ${ARG_INPUTS} --expectations "${ARG_EXPECTATIONS}" ${ARG_FLAGS})
  add_test(NAME ${name} COMMAND tilecheck::tilecheck ${gate}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  add_custom_target(${name}-update COMMAND tilecheck::tilecheck ${gate} --update
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" USES_TERMINAL VERBATIM)
  if(ARG_DEPENDS)
    add_dependencies(${name}-update ${ARG_DEPENDS})
  endif()
endfunction()
