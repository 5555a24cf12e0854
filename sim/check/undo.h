// Puts global memory back after a rehearsal, from copies of the pages that it changed.
#pragma once

#include "sim/check/shadow.h"
#include "sim/exec/memory.h"

enum { UNDO_PAGE_BYTES = 4096 };

typedef struct {
    GArray *pages;
    uint32_t round;
} Undo;

Undo undo_new(void);
void undo_clear(Undo *undo);

// Call before changing the byte at `offset`. Returns false if the host has too little memory.
bool undo_save(Undo *undo, Shadow *shadow, const Region *region, uint64_t offset);

// Puts back the data, and which of it counts as written.
void undo_all(Undo *undo);

// Puts back only the data, for the real launch. Call undo_compare() after that.
void undo_data(Undo *undo);

// Where the order of atomics made the real launch leave other data than its rehearsal, it may also
// have written other elements. All of such an array then counts as written.
void undo_compare(Undo *undo);
