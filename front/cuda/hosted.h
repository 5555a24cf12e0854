// What passes between gpusim and a CUDA program, which simulates its own kernels: options go in
// through the environment, and a reply comes back through a file.
#pragma once

#include "front/options.h"
#include "front/reply.h"
#include "sim/run/run.h"

#define FLAGS_VARIABLE "GPUSIM_FLAGS"
#define SOURCE_VARIABLE "GPUSIM_SOURCE"   // the program's main file, for the report's title
#define BUNDLED_VARIABLE "GPUSIM_BUNDLED" // its name, if it is a bundled one
#define REPLY_VARIABLE "GPUSIM_REPLY"     // a file for the reply, which is otherwise printed
#define CAPTURE_VARIABLE "GPUSIM_CAPTURE" // a file for the launch that --kernel or --launch picks
#define CPU_CAPTURE_VARIABLE "GPUSIM_CPU_CAPTURE" // for that launch from PTX, if it is from SASS
#define GO_ON_VARIABLE "GPUSIM_GO_ON"             // set if the program is not to end at that launch
#define DEBUG_VARIABLE "GPUSIM_DEBUG" // set if that launch is to keep its local variables

#define DEFAULT_CUDA_GPU "h100"

#define CUDA_OPTIONS                                                                               \
    (TAKES(GPU) | TAKES(SET) | TAKES(TIMING) | TAKES(THREADS) | TAKES(MAX_INSTRUCTIONS) |          \
     TAKES(PROFILE) | TAKES(JSON) | TAKES(PIPELINE) | TAKES(TRACE) | TAKES(TRACE_FILE) |           \
     TAKES(ONLY) | TAKES(CODE) | TAKES(KERNEL) | TAKES(LAUNCH) | TAKES(CHECK))

// The value of GPUSIM_FLAGS that passes on those of the options. Free it with g_free.
char *hosted_flags(const Options *options);

// Reads GPUSIM_FLAGS, as options_parse() reads a command line.
bool hosted_options(Options *options, Diagnostics *diagnostics);

// As load_machine(), but with the default for CUDA programs.
bool cuda_load_gpu(const Options *options, Machine *machine, Diagnostics *diagnostics);

// That, and all else that the options say of how a whole program is simulated.
bool hosted_settings(const Options *options, Machine *machine, Code *code, RunOptions *run_options,
                     Diagnostics *diagnostics);

bool hosted_reply_save(const char *path, const Reply *reply);

// Adds what was saved to `reply`. False if nothing was.
bool hosted_reply_load(const char *path, Reply *reply);
