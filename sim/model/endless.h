// Proves loops endless. A copy of a block runs ahead, untimed, until all that steers its threads is
// exactly as it was before. Registers that steer nothing, such as a growing sum, may differ. If
// memory steers them, nothing else may be able to change it.
#pragma once

#include "sim/exec/executor.h"

// `blocks` are all that have begun and not finished, and each gets at most `steps` instructions.
// Returns true after a diagnostic. Memory is left as it was.
bool find_endless_loop(const Plan *plan, const GPtrArray *blocks, bool more_can_begin,
                       uint64_t steps, Diagnostics *diagnostics);
