// The inside of a Run.
#pragma once

#include "sim/check/scout.h"
#include "sim/model/estimate.h"
#include "sim/model/pass.h"
#include "sim/run/run.h"

struct Run {
    const Job *job;
    Machine machine;
    RunOptions options;
    Memory memory;
    Pass timed, untimed; // while both are running, the timed one is paused
    Checker *checker;    // NULL without options.check
    Scout *scout;        // NULL until live_scout()
    Sampler sampler;
    Repeats *repeats;
    uint64_t steps, timed_steps; // that the executor took in finished launches
    RunState state;
    RunResult result;
};

// A run that has yet to be given its memory.
Run *run_new_empty(const Job *job, const Machine *machine, const RunOptions *options);

// Adds a copy to the result, and returns the time that it takes.
double run_count_copy(Run *run, bool to_gpu, uint64_t bytes, bool pinned);
double run_count_move(Run *run, bool to_gpu, uint64_t bytes, double seconds);

// Empties the machine, which a fault leaves full of unfinished warps.
void run_reset_machine(Run *run);
