// What it costs a card to run a CUDA kernel's PTX, where ptxas does not turn one instruction into
// one. The instructions still run as they were translated; only their pacing changes.
#pragma once

#include "sim/gpu/pacing.h"

// Does nothing to other kernels, or on a machine that times code as it is written.
void lowering_adjust(const Machine *machine, const Plan *plan, Pacing *pacing);
