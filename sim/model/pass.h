// A model's pass over some of a launch's blocks, watched for faults, endless loops and the limit on
// instructions.
#pragma once

#include "sim/model/model.h"

typedef struct {
    Model *model;
    Plan *plan; // NULL when no launch is open
    Grid grid;
    bool running; // between pass_begin() and pass_end()
    uint64_t searched_at, search_after;
} Pass;

// Between these two, the pass may begin and end many times, and its counters add up.
void pass_open(Pass *pass, const Memory *memory, const Launch *launch, HostVectors vectors);
void pass_close(Pass *pass);

void pass_begin(Pass *pass, uint64_t first_block, uint64_t end_block);
void pass_end(Pass *pass);

// Runs until the grid has counted `until` instructions, or less. The whole run may issue `left`
// more of its `limit`. Returns false after a diagnostic.
bool pass_advance(Pass *pass, uint64_t until, uint64_t left, uint64_t limit,
                  Diagnostics *diagnostics);

// What the machine has issued, or would have.
static inline uint64_t pass_issues(const Pass *pass) {
    return pass->grid.instructions + pass->grid.extra_issues;
}

// Where the thread is that is likeliest to be stuck.
int pass_line(const Pass *pass);
