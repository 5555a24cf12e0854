// A run's counters, gathered by line of the source.
#pragma once

#include "sim/run/run.h"

// A .repeat makes many instructions of one line.
typedef struct {
    int line;
    unsigned kernel;
    uint32_t pc; // of its first instruction
    Counters counters;
} LineProfile;

// Of LineProfile: the lines that issued, in order.
GArray *profile_lines(const Run *run);

bool program_is_cuda(const Program *program);

// A line's text. In a CUDA program, line 0 stands for all code that has no source.
const char *program_line_text(const Program *program, int line);

// Issues, and the slots lost waiting on their account.
uint64_t slots_taken(const Counters *counters);

// The reason that lost the most slots, or STALL_COUNT if none was lost.
Stall main_stall(const uint64_t stalls[STALL_COUNT]);

// For each issue; 0 if there was none.
double lanes_active(const Counters *counters);

// What a slot is worth, if the run's cycles are shared among the slots that had threads to run.
double cycles_per_slot(const RunResult *result);

// Appends the source of each kernel that ran, with its counters in the margin.
void profile_write(const Run *run, GString *out);
