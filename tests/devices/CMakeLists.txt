set(flags -ffreestanding -fno-strict-aliasing -ffp-contract=off -Wall -Wextra -Werror)
set(kernels ${CMAKE_CURRENT_SOURCE_DIR}/kernels/Kernels.c)

set(objects)
foreach(architecture IN ITEMS gfx908 gfx90a gfx942 gfx950 gfx1100 gfx1201)
  foreach(level IN ITEMS O0 O1 O2 O3)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${architecture}_${level}.hsaco)
    add_custom_command(OUTPUT ${object} DEPENDS ${kernels} kernels/Portable.h
      COMMAND ${CMAKE_C_COMPILER} --target=amdgcn-amd-amdhsa -mcpu=${architecture} -nogpulib
        -${level} ${flags} ${kernels} -o ${object})
    list(APPEND objects ${object})
  endforeach()
endforeach()

add_library(host_kernels MODULE ${kernels})
target_compile_options(host_kernels PRIVATE ${flags})
add_custom_target(device_kernels DEPENDS ${objects})

tilecheck_test(emulator SOURCES ClangKernelsTest.cpp CrossLaneTest.cpp DevicePrintfTest.cpp
  FastRaceChecksTest.cpp InstructionSurveyTest.cpp InstructionTest.cpp
  MatrixLayoutTest.cpp OrderingTest.cpp RegisterOperationTest.cpp SampleTest.cpp TestKernel.cpp
  TraceTest.cpp UndefinedValueTest.cpp WaitStateTest.cpp
  LINK tilecheck_emulator tilecheck_emulator_loader tilecheck_reports tilecheck_test_support
    deps::llvm ${CMAKE_DL_LIBS})
add_dependencies(emulator_test host_kernels device_kernels)
target_compile_definitions(emulator_test PRIVATE
  DEVICE_KERNELS="${CMAKE_CURRENT_BINARY_DIR}" HOST_KERNELS="$<TARGET_FILE:host_kernels>")

# An ordinary HIP program, linked against the real runtime, for cli/emulate.test.
find_library(HIP_LIBRARY amdhip64 REQUIRED)
add_executable(hip-program HipProgram.cpp)
set_target_properties(hip-program PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_link_libraries(hip-program PRIVATE deps::hip ${HIP_LIBRARY})

tilecheck_test(hardware SOURCES HardwareKernelTest.cpp MatrixRoundingTest.cpp VulkanTest.cpp
  LINK tilecheck_test_support tilecheck_codegen tilecheck_hardware tilecheck_vulkan tilecheck_campaign deps::vulkan)
