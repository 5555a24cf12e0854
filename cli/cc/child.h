// Runs another program, a compiler or the user's own, to its end. No shell is involved.
#pragma once

#include "front/string_list.h"
#include "isa/diagnostic.h"

typedef enum {
    INPUT_NONE,
    INPUT_OURS,
    INPUT_REPLAYED, // ours from its beginning, however many children have read it
} ChildInput;

typedef struct {
    const Strings *argv;
    const char *program;      // what to run, if that is not argv[0]
    const Strings *variables; // NAME=VALUE, added to the environment; may be NULL
    ChildInput input;
    const char *out, *err; // files to write, which may be the same; NULL for our own streams
    bool out_to_err;       // its standard output goes to our standard error instead
} Child;

// `status` gets its exit status, or minus the signal that killed it. False after a diagnostic, if
// it could not start. Ctrl-C is passed on to it: ask interrupt_noted() afterwards.
bool child_run(const Child *child, int *status, Diagnostics *diagnostics);
