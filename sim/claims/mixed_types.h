// A register has no type of its own, so `ld.f32 r1` followed by `add.s32 r1` assembles and runs.
// That may be meant, and so is mentioned only once the answer has come out wrong.
#pragma once

#include "isa/program.h"

// Adds to its message the first place where a kernel in assembly reads a float as an integer, or
// an integer as a float, if there is one.
void mention_mixed_types(const Program *program, Diagnostic *diagnostic);
