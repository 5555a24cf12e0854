// Managed and pinned memory lies in a file in memory, so that host code, the simulator and a trial
// (see sim/exec/sharing.h) can each have a view of the same pages.
#pragma once

#include "cudart/allocation.h"

// Maps new zeros at both the allocation's `address` and `data`. False if there is no room.
bool views_map(Allocation *allocation);
void views_unmap(const Allocation *allocation);

// Lets the simulator share an allocation that host code can touch.
void views_share(const Allocation *allocation);
