// Runs source text on a machine, for tests.
#pragma once

#include "sim/run/run.h"
#include "tests/test.h"

typedef struct {
    Diagnostics *diagnostics;
    Program *program;
    Job *job;
    Run *run;
    RunState state;
    const RunResult *result;
    const uint64_t *count, *stalls; // the result's totals
} Simulation;

// `machine` is a name, perhaps with keys to change: "edu-gpu sms=1 l1_kib=0". Ends the test if the
// source does not assemble or the machine cannot run it; a fault does not.
Simulation *simulate_with(const char *machine, const char *source, RunOptions options);
Simulation *simulate(const char *machine, const char *source);

void simulation_free(Simulation *simulation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Simulation, simulation_free)

Machine test_machine(const char *name_and_keys);

const void *simulation_array(const Simulation *simulation, const char *name);

// Ends the test if there is none.
const Diagnostic *first_diagnostic(const Simulation *simulation);
