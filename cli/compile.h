// A .s program by the road that it takes to a card: written as PTX, and read back from that or from
// what ptxas makes of it. Each launch then passes what the card's would.
#pragma once

#include "isa/program.h"
#include "sim/machine.h"

// Puts each kernel through PTX, and for CODE_SASS through ptxas too. The program's jobs stay valid.
bool code_compile(Program *program, Code code, const Machine *gpu, Diagnostics *diagnostics);
