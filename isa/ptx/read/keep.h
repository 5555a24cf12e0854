// Keeps a function's variables where the debugger can read them. The passes that follow would move
// or drop a value that is only in a register, so each change is also stored in the frame.
#pragma once

#include "isa/ptx/read/reader.h"

// The reader calls the first if PtxOptions.keeps_variables is set; the others then have work.
void keep_at_label(Reader *r, Text label);
void keep_after_instruction(Reader *r, unsigned first_step);
void keep_finish_routine(Reader *r);

// Gives an assembled kernel its functions and their variables.
void keep_in_kernel(const Translation *translation, Kernel *kernel);
