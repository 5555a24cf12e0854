// One job on one machine: copies in, each launch in turn, copies out. A run advances in slices, so
// that its caller can show progress or stop; how it is sliced changes nothing.
#pragma once

#include "sim/job.h"
#include "sim/options.h"
#include "sim/result.h"

typedef enum { RUN_GOING, RUN_FINISHED, RUN_FAILED } RunState;

typedef struct Run Run;

// Refuses a program whose arrays or launches cannot fit the machine. run_new() does this too; call
// it first to refuse before the job's data is computed.
bool run_possible(const Program *program, const Machine *machine, Diagnostics *diagnostics);
bool launch_possible(const Program *program, const Launch *launch, const Machine *machine,
                     Diagnostics *diagnostics);

// Borrows the job and copies the rest. Returns NULL after a diagnostic.
Run *run_new(const Job *job, const Machine *machine, const RunOptions *options,
             Diagnostics *diagnostics);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

// Simulates about `instructions` more. RUN_FAILED comes with a diagnostic.
RunState run_advance(Run *run, uint64_t instructions, Diagnostics *diagnostics);

// Takes a finished run back to its first data and clears its result, but leaves the caches as they
// are: so what follows is the second of two runs, back to back. False after a diagnostic.
bool run_restart_warm(Run *run, Diagnostics *diagnostics);

// Hands over what CUDA kernels have printed since the last call, block by block, and the overruns
// that they survived: the first for each line. Then come the checker's findings.
void run_take_remarks(Run *run, GString *printed, Diagnostics *overruns);

RunProgress run_progress(const Run *run);
const RunResult *run_result(const Run *run);
const Job *run_job(const Run *run);
const Machine *run_machine(const Run *run);
const RunOptions *run_options(const Run *run); // with their defaults filled in
bool run_checks(const Run *run);

// What the machine's memory holds for an array now. Never NULL.
const void *run_array(const Run *run, unsigned array);
