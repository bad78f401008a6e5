// Refuses a processor that is too old for the rest of the program, before any of that runs. This
// file alone is compiled for plain x86-64.
#include "cli/common/ExitCode.h"

#include <cstdio>
#include <cstdlib>

namespace {

[[gnu::constructor(101)]] void checkProcessor() {
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2"))
    return;
  std::fputs("tilecheck needs an x86-64-v3 processor, with AVX2, FMA and BMI2, and this one is "
             "older; the CMake preset `native` builds it for this one\n",
             stderr);
  std::_Exit(static_cast<int>(tilecheck::cli::ExitCode::NotChecked));
}

} // namespace
