# An initialiser may leave members at their defaults.
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers)
# The oracle and the emulator say where they want a fused multiply-add.
add_compile_options(-ffp-contract=off)
# Wide vectors pass only between functions of one build, so how they are passed does not matter.
add_compile_options(-Wno-psabi)
if(TILECHECK_NATIVE)
  add_compile_options(-march=native)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  add_compile_options(-march=x86-64-v3)
endif()
include_directories(${PROJECT_SOURCE_DIR})

add_library(sanitizer_options OBJECT cli/common/SanitizerOptions.cpp)
string(REGEX MATCH "-fsanitize=address" isSanitized "${CMAKE_CXX_FLAGS_RELEASE}")
if(isSanitized)
  link_libraries($<TARGET_OBJECTS:sanitizer_options>)
endif()

# tilecheck_library(NAME SOURCES file... [PUBLIC library...] [PRIVATE library...])
# A static library `tilecheck_NAME`. It may link only what docs/architecture.md allows its folder.
function(tilecheck_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(tilecheck_${name} STATIC ${ARG_SOURCES})
  target_link_libraries(tilecheck_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE} fmt::fmt)
endfunction()

# tilecheck_test(NAME SOURCES file... LINK library...)
# A GoogleTest program `NAME_test`; CTest lists its tests as `NAME.Suite.Test`.
function(tilecheck_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name}_test ${ARG_SOURCES})
  set_target_properties(${name}_test PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  target_compile_definitions(${name}_test PRIVATE TILECHECK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_test PRIVATE
    ${ARG_LINK} GTest::gmock_main rapidcheck fmt::fmt)
  gtest_discover_tests(${name}_test TEST_PREFIX ${name}. DISCOVERY_TIMEOUT 60
    PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

# Gives a target that includes core/formats/mlir/Upstream.h the precompiled form of it.
function(tilecheck_reuse_mlir_header target)
  target_precompile_headers(${target} REUSE_FROM tilecheck_mlir_scalars)
  # A precompiled header serves only code that is compiled as it was, and that was a library's.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(${target} PRIVATE -fPIC)
endfunction()

# tilecheck_shader(FILE ARRAY VARIABLE)
# Compiles GLSL into ARRAY.inc, which defines that array of words, and puts its path in VARIABLE.
function(tilecheck_shader file array variable)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${array}.inc)
  add_custom_command(OUTPUT ${output} DEPENDS ${file}
    COMMAND ${GLSLANG} --quiet --target-env vulkan1.2 --vn ${array} -o ${output}
      ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set(${variable} ${output} PARENT_SCOPE)
endfunction()
