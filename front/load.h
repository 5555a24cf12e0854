// Programs, machines and runs, as the options change them.
#pragma once

#include "front/options.h"
#include "isa/assemble.h"
#include "sim/run/run.h"

typedef struct {
    Program *program;
    bool bundled;
    bool is_specification; // for grading, so that its kernels are not read
} LoadedProgram;

// Assembles each with -D, which must name a .param of at least one. The caller frees the programs,
// after a failure too.
bool load_programs(const char *const *names, unsigned count, const Options *options,
                   LoadedProgram *loaded, Diagnostics *diagnostics);

// Refuses a name that none of the programs has: of a .param for -D, or an array for --in and --out.
bool names_something(Option option, const char *name, const LoadedProgram *loaded, unsigned count,
                     Diagnostics *diagnostics);

// A Define for each -D; the list frees their names. Returns NULL after a diagnostic.
GArray *load_defines(const Options *options, Diagnostics *diagnostics);

// Assembles the same source with other values for its parameters.
bool load_again(LoadedProgram *loaded, const GArray *defines, Diagnostics *diagnostics);

// The machine that --cpu or --gpu names, after --set.
bool load_machine(Arch arch, const Options *options, Machine *machine, Diagnostics *diagnostics);

// Applies those --set options that are for this kind of machine.
bool apply_settings(Machine *machine, const Options *options, Diagnostics *diagnostics);

// The first --set for this kind of machine, or NULL.
const char *first_setting(Arch arch, const Options *options);

// Reads --threads, --timing and --max-instructions.
bool run_options_read(const Options *options, RunOptions *run_options, Diagnostics *diagnostics);

bool seed_read(const Options *options, uint64_t *seed, Diagnostics *diagnostics);
