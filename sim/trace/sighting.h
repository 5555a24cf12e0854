// An issue as a trace or a chart keeps it.
#pragma once

#include "sim/observer.h"

#include <glib.h>

// What is worth keeping of an Issue once its executor has moved on.
typedef struct {
    uint64_t cycle, block;
    uint64_t stages[STAGE_COUNT];
    uint64_t stalled; // slots lost on its account, mostly for this reason:
    Stall stall;
    unsigned launch, kernel, unit, scheduler, slot;
    uint32_t pc, first_thread, warp, lanes, mask;
    int line;
    unsigned levels_missed; // 2 if it missed L1 and L2
    bool mispredicted;
} Sighting;

Sighting sighting_of(const Issue *issue);

// Appends what held it up, such as "L1 miss, 10 waiting for memory", or nothing.
void sighting_write_remarks(const Sighting *sighting, GString *out);
