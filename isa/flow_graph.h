// Questions about every path through a kernel, answered by searching its control-flow graph
// backwards. They take time in proportion to the kernel's length, however its loops nest.
#pragma once

#include "isa/program.h"

// For each instruction, the first that every path from it must pass: its immediate post-dominator.
// That is the kernel's length if only the thread's end is, and NO_PC if no path ends. A call is
// taken to return. Free it with g_free.
uint32_t *flow_post_dominators(const Kernel *kernel);

// Also marks each instruction from which a function, or one that it calls, may come to a marked one
// before it returns.
void flow_mark_leading(const Kernel *kernel, bool *marked);
