// Where each cell of a routine holds a value that may still be read.
#pragma once

#include "isa/ptx/routine.h"

// A step takes three moments: it reads, then a callee changes its own registers, then it writes.
enum { MOMENT_READ, MOMENT_CALL, MOMENT_WRITE, MOMENTS };

typedef struct {
    uint32_t from, to; // moments; `to` is not among them
} Stretch;

typedef struct {
    GArray *stretches; // cell by cell, apart and in no order within one
    uint32_t *first;   // each cell's first in `stretches`, and then their count
} Liveness;

Liveness liveness_of(const Routine *routine);
void liveness_clear(Liveness *liveness);

// The first moment at which the cell is live, or UINT32_MAX. It is 0 if some path reads the cell
// before writing it.
uint32_t liveness_start(const Liveness *liveness, uint32_t cell);

#define FOR_EACH_STRETCH(stretch, liveness, cell)                                                  \
    for (const Stretch *(                                                                          \
             stretch) = (Stretch *)(void *)(liveness)->stretches->data + (liveness)->first[cell],  \
           *stretches_end = (stretch) + ((liveness)->first[(cell) + 1] - (liveness)->first[cell]); \
         (stretch) < stretches_end; (stretch)++)
