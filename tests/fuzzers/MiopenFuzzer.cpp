#include "core/formats/miopen/MiopenFormat.h"
#include "core/formats/text/Format.h"
#include "tests/fuzzers/Fuzzer.h"

void tilecheck::fuzzOne(std::string_view bytes) {
  formatOfText(bytes);
  checkRoundTrips(readMiopen(bytes, "input", optionsFor(bytes)));
}
