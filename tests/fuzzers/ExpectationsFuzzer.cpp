#include "fuzz/gate/Expectations.h"
#include "tests/fuzzers/Fuzzer.h"

// `gate --update` must write a file that the next gate reads as it was meant.
void tilecheck::fuzzOne(std::string_view bytes) {
  const std::string written = writeExpectations(readExpectations(bytes, "input"));
  try {
    if (writeExpectations(readExpectations(written, "output")) != written)
      std::abort();
  } catch (const std::exception &) {
    std::abort();
  }
}
