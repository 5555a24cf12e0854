// A command fills in a Reply, and main() prints it: so every path gives one report or one object.
#pragma once

#include "front/options.h"
#include "front/reply.h"

typedef struct {
    const char *name;
    const char *argument;       // what follows the name, in brackets if it may be left out; or NULL
    const char *more_arguments; // any number of them, which it reads from the options; or NULL
    const char *summary, *details, *examples;
    OptionSet options; // besides COMMON_OPTIONS
    void (*perform)(const char *argument, const Options *options, Reply *reply);
} Command;

extern const Command run_command, view_command, demo_command, sweep_command, compare_command,
    validate_command, calibrate_command, disasm_command, list_command, show_command;
extern const Command grade_command, lab_command;
extern const Command debug_command;
extern const Command cc_command;
extern const char cc_flags_help[]; // in place of options, since it takes nvcc's
