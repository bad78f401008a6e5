#include "core/formats/commands/CommandsFormat.h"
#include "core/formats/text/Format.h"
#include "tests/fuzzers/Fuzzer.h"

void tilecheck::fuzzOne(std::string_view bytes) {
  formatOfText(bytes);
  checkRoundTrips(readCommands(bytes, "input", optionsFor(bytes)));
}
