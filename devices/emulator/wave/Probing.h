// How undefined bits spread through an instruction, found without a rule for each one: it is run
// several times, with other values in those bits, and a bit of a result is undefined if it varies.
//
// So nothing is undefined unless it does depend on an undefined input: a select takes the side
// chosen, and AND with a defined zero is defined. The values tried are all zeros, all ones, both
// signed extremes, a huge float of each sign, the other side of a comparison, and four irregular
// ones. They include a NaN of every format, so an undefined float times zero stays undefined. A
// float or an element of a matrix that varies at all is undefined as a whole.
#pragma once

#include "devices/emulator/wave/Wave.h"

namespace tilecheck::emulator {

/// Runs an ALU instruction or a branch that reads an undefined bit. Throws Stop if the branch's
/// direction or EXEC depends on one.
void runOnUndefined(Wave &wave, const Instruction &instruction);

} // namespace tilecheck::emulator
