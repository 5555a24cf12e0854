// What --check adds around the simulator's own checks of each launch: which bytes the host and its
// calls have written, what kernels touch, and leaks. Without --check, these do nothing.
#pragma once

#include "cudart/allocation.h"
#include "cudart/schedule.h"

void checks_begin(void);

void checks_allocated(Allocation *allocation); // by the program
void checks_freeing(Allocation *allocation);

// Learns which bytes of managed memory host code has written. Other memory and NULL are ignored.
void checks_follow_host(const Allocation *allocation);

typedef struct {
    Allocation *allocation; // NULL in the program's own memory
    size_t offset;
} Spot;

// One row of a copy or a memset, within footprints_begin() and footprints_end().
void checks_copy(Spot to, Spot from, size_t bytes, int line);

void checks_begin_launch(WorkStream *stream, const char *kernel, int line);
void checks_end_launch(void);

// At the end of the program, or a reset.
void checks_tell_leaks(void);
