// Under --check: the blocks that kernels take from the heap with malloc() and new. To the simulator
// the heap is one array, so this follows the library's headers to find overruns, uses after free
// and leaks.
#pragma once

#include "sim/exec/executor.h"

// For lanes that have just touched the heap, in a launch's rehearsal.
void heap_follow(const Executor *x, const Instruction *instruction, const Region *region,
                 uint32_t lanes);

void heap_end_launch(void); // and tells what it did wrong
void heap_tell_leaks(void);
void heap_forget(void);
