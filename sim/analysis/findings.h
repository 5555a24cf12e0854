// What cost a run the most, in a few sentences. Findings come from the counters and the code alone.
#pragma once

#include "sim/run/run.h"

enum { MAX_FINDINGS = 3 };

typedef struct {
    const char *kind; // "uncoalesced", "bank-conflict", ...
    int line;
    double cycles;     // at stake: roughly what the cause took, which ranks it
    char message[400]; // a whole sentence
} Finding;

typedef struct {
    unsigned count;
    Finding items[MAX_FINDINGS]; // the costliest first
} Findings;

// The run must have finished. An untimed one has none.
Findings findings_of(const Run *run);
