// Lays routines that have their registers end to end, as a kernel's code.
#pragma once

#include "isa/ptx/routine.h"

// The kernel's own routine is the last of the list, and the first in the code. Sets the kernel's
// code, constant slots and line; its `stack_bytes` must be set.
void assemble_routines(const GPtrArray *routines, uint64_t stack_start, Kernel *kernel);
