// Control-flow analysis: where diverged lanes meet again, and which loops may be waiting.
#pragma once

#include "isa/program.h"

enum { MAX_CALL_DEPTH = 64 };

static inline unsigned kernel_call_depth(const Kernel *kernel) {
    return kernel->is_cuda ? kernel->call_depth : MAX_CALL_DEPTH;
}

// Finishes a kernel whose code a front end has built: sets each instruction's `join`, `is_join`
// and `may_spin`, and counts the kernel's registers and predicates.
void flow_analyse(Kernel *kernel);

// For each instruction, whether a branch, a call or a join names it. Free it with g_free.
bool *flow_find_targets(const Kernel *kernel);

// A set of registers and predicates, numbered as in Uses.
typedef struct {
    bool has[LOCATION_COUNT];
    bool reads_memory; // some of them are loaded
    bool reads_clock;
} Slice;

// What decides the path that a thread takes through the instructions from `first` to `last`,
// or through those of them that `chosen` marks, if it is not NULL. Sets `decides[pc - first]`, if
// that is not NULL, for each instruction that computes a part of it.
Slice flow_control_slice(const Kernel *kernel, uint32_t first, uint32_t last, const bool *chosen,
                         bool *decides);
