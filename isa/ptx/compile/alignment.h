// What is known of the lowest bits of each cell, whenever it is read.
#pragma once

#include "isa/ptx/routine.h"

// The value is `residue` more than a multiple of `modulus`, a power of two up to MAX_ACCESS_BYTES.
typedef struct {
    uint8_t modulus, residue;
} Alignment;

// One for each cell. Free them with g_free.
Alignment *alignment_find(const Routine *routine);

Alignment alignment_of(const Alignment *cells, Operand operand);
