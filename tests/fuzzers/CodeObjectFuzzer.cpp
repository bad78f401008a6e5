#include "devices/emulator/loader/CodeObject.h"
#include "tests/fuzzers/Fuzzer.h"

void tilecheck::fuzzOne(std::string_view bytes) {
  const auto loaded = emulator::loadCodeObject(std::as_bytes(std::span(bytes)));
  const auto *object = std::get_if<emulator::CodeObject>(&loaded);
  if (!object)
    return;
  // The emulator trusts these bounds.
  for (const auto &[name, place] : object->variables)
    if (place.first + place.second > object->image.size())
      std::abort();
  for (const emulator::KernelInfo &kernel : object->kernels)
    for (const emulator::ArgumentSlot &slot : kernel.arguments)
      if (slot.offset + slot.bytes > kernel.argumentBytes)
        std::abort();
}
