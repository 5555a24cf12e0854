// Runs PTX, for tests.
#pragma once

#include "isa/ptx/module.h"
#include "sim/run/live.h"
#include "tests/test.h"

enum { PTX_OUT_WORDS = 1024 };

// Zero means the default for each.
typedef struct {
    const char *before; // the module's variables and functions
    // Of a kernel that has %out, the address of `out`; %own, that of the thread's own word of it;
    // %i, the thread's number in the grid; and %h0-9, %r0-9, %d0-9 and %p0-9, for 16, 32 and 64
    // bits and predicates. Its second parameter, `table`, is the bytes 1 to 16.
    const char *body;
    const char *other_unit;
    const char *sass;         // nvdisasm's text, to run in place of the PTX
    const char *machine;      // "h100 sms=4"
    unsigned blocks, threads; // 1 and 1
    PtxOptions translation;
    RunOptions run;
} PtxTrial;

typedef struct {
    uint32_t out[PTX_OUT_WORDS];
    Diagnostics *diagnostics, *overruns;
    GString *printed;
    const Kernel *kernel; // NULL if it was not translated
    const RunResult *result;
    Live *live;
    GPtrArray *storage;
} PtxOutcome;

// Goes as far as it can.
PtxOutcome *ptx_try(PtxTrial trial);
// Ends the test after any diagnostic or overrun.
PtxOutcome *ptx_run(PtxTrial trial);

void ptx_outcome_free(PtxOutcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PtxOutcome, ptx_outcome_free)

// Ends the test unless the list has just one, of this kind.
const char *only_message(const Diagnostics *list, DiagnosticKind kind);

// A new string, with a line for each instruction; one that is fused starts with a '+'.
char *ptx_listing(const Kernel *kernel);
