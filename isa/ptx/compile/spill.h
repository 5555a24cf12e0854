// Moves values out of the registers: a predicate into a register, and any other into the frame.
#pragma once

#include "isa/ptx/routine.h"

// `spilled` marks the first cell of each such value.
void routine_spill(Routine *routine, const bool *spilled, Symbols *symbols);
