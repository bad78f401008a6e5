#include "core/formats/text/Format.h"
#include "core/formats/text/ProblemFile.h"
#include "tests/fuzzers/Fuzzer.h"

void tilecheck::fuzzOne(std::string_view bytes) {
  formatOfText(bytes);
  for (const ListedProblem &each : readProblemFile(bytes, "input"))
    checkRoundTrip(each.problem);
}
