// Which step gave a register its value, for passes that walk through a routine in order.
#pragma once

#include "isa/ptx/routine.h"

typedef struct {
    uint32_t latest_write; // among the steps walked so far; 0 for none
    uint32_t only_write;   // if one unguarded step writes it, before every read; else 0
    uint32_t reads;        // in the whole routine, when the walk began
    uint32_t sums;         // those of them that could take a product into an fma
} History;

typedef struct {
    Routine *routine;
    History *cells;
    uint32_t at, block_start; // steps
} Walk;

bool step_writes(Step *step, uint32_t cell);

// Calls `visit` on each step in turn, which may change that step's sources.
void routine_walk(Routine *routine, void (*visit)(const Walk *walk, Step *step));

// The step whose result is surely what the cell holds here, or NULL.
const Step *walk_writer(const Walk *walk, uint32_t cell);

// Whether an operand of that step, `words` long, still has the value here that it had there.
bool walk_still_holds(const Walk *walk, const Step *writer, Operand operand, unsigned words);

bool walk_in_block(const Walk *walk, const Step *writer);

// Whether all that read that step's result could take it, as a product, into an fma.
bool walk_is_only_added(const Walk *walk, const Step *writer);
