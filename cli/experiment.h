// What the options ask to have simulated: which program runs on which machine.
#pragma once

#include "front/load.h"
#include "front/watch.h"
#include "sim/analysis/report.h"

#define EXPERIMENT_OPTIONS                                                                         \
    (TAKES(ARCH) | TAKES(CPU) | TAKES(GPU) | TAKES(SET) | TAKES(DEFINE) | TAKES(VS) | TAKES(IN) |  \
     TAKES(TIMING) | TAKES(SEED) | TAKES(THREADS) | TAKES(MAX_INSTRUCTIONS) | TAKES(CHECK) |       \
     TAKES(CODE) | CUDA_PROGRAM_OPTIONS)

typedef struct {
    unsigned program; // which of the experiment's
    const Machine *machine;
} PlannedRun;

typedef struct {
    LoadedProgram programs[MAX_OUTCOMES];
    Job *jobs[MAX_OUTCOMES]; // one for each program
    PlannedRun runs[MAX_OUTCOMES];
    unsigned program_count, run_count;
    Machine cpu, gpu;
    RunOptions run_options;
    char **outputs; // the values of --out, borrowed from the options; may be NULL
} Experiment;

// Refuses all that can be refused before a run begins. Returns NULL after a diagnostic.
Experiment *experiment_new(const char *file, const Options *options, Reply *reply);

// Likewise for one program, on a GPU that has been chosen already, and from code_to_compare().
Experiment *experiment_on_gpu(const char *file, const Machine *gpu, const Options *options,
                              Reply *reply);

// watch_new() for its runs.
Watch *experiment_watch(const Experiment *experiment, const Options *options, Reply *reply);

void experiment_free(Experiment *experiment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Experiment, experiment_free)
