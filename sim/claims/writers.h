// Which thread wrote a wrong element. The job is run again to find out, so that a run whose answer
// is right pays nothing.
#pragma once

#include "sim/run/run.h"

typedef struct {
    unsigned array;
    uint64_t index;
    Diagnostic *diagnostic; // that says it is wrong
} WrongElement;

// Adds to each diagnostic who wrote its element in this finished run, or that no thread did.
void name_writers(const Run *run, const WrongElement *elements, unsigned count);
