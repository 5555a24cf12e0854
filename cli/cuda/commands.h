// What the commands do differently for a .cu file.
#pragma once

#include "cli/cuda/host.h"
#include "front/cuda/hosted.h"
#include "front/load.h"
#include "sim/bundle.h"
#include "sim/job.h"

// settings.c

// The value of --arch. By default it is the GPU, unless the options speak of a CPU.
const char *cuda_arch(const Options *options);

// Whether the options ask for the whole of a CUDA program, and not for one launch of it as a job.
bool cuda_runs_whole(const char *file, const Options *options);

// Refuses the options that only a .s file takes, or only a .cu file. `second` may be NULL.
bool options_suit_files(const char *first, const char *second, const Options *options,
                        Diagnostics *diagnostics);

// The runtime would refuse them too, but only after the wait for the compiler.
bool cuda_settings_are_valid(const Options *options, Reply *reply);

// compare.c and disasm.c

void cuda_compare(const char *file, const Options *options, Reply *reply);
void cuda_disasm(const char *file, const Options *options, Reply *reply);

// Lists a kernel from PTX or SASS, which may also be that of a .s file.
void disasm_compiled(const Program *program, const Kernel *kernel, Reply *reply);

// run.c

void cuda_run(const char *file, const Options *options, Reply *reply);

// Runs the host code up to the launch that --kernel and --launch pick, and makes that a job.
// Returns NULL after a diagnostic.
Job *cuda_capture(const char *file, const Options *options, LoadedProgram *loaded, Reply *reply);

// The same for machines of this kind. A CPU cannot run SASS, so where both kinds are to run a
// launch from that, the CPU's comes first and the GPU's second. Returns how many it made; 0 after a
// diagnostic.
unsigned cuda_capture_for(Arch arch, const char *file, const Options *options,
                          LoadedProgram *loaded, Job **jobs, Reply *reply);

// Runs the whole program for its figures, and returns its object of "runs", or NULL if it has none.
// What it prints goes to `out`. The caller owns the result.
json_t *cuda_measure(Host *host, GString *out, Diagnostics *diagnostics);
