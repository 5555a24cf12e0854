// Runs a .s program from the PTX that gpusim writes for it, or from that PTX's machine code.
#pragma once

#include "isa/sass/module.h"
#include "sim/run/run.h"

typedef struct {
    const PtxModule *ptx;
    const SassModule *sass; // NULL to run the PTX
    Timing timing;
} RoundTrip;

// Returns the contents of each of the program's arrays afterwards, and of some others after them.
GPtrArray *round_trip_run(const RoundTrip *how, const Job *job, const Machine *machine,
                          Diagnostics *diagnostics);

// Whether ptxas and nvdisasm are there. If not, the test is counted as skipped.
bool has_sass_tools(void);

// What nvdisasm prints for the PTX, once ptxas has assembled it. Ends the test if either fails.
char *sass_text_of(const char *ptx);
