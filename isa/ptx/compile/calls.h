// Which routines call which: the order in which they can be given registers and frames.
#pragma once

#include "isa/ptx/routine.h"

// Lists the routines that a kernel reaches, each after those that it calls, which leaves the
// kernel's own last. Where that cannot be, they are marked as recursive, and are neighbours with
// the same `circle`.
GPtrArray *routines_in_order(Routine *kernel);
