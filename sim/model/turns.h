// Whose turn it is on a core that runs one warp at a time. A warp runs until it exits, waits or
// yields; then the next in its block does. A block runs to its end, unless all that it does is
// yield: then it may be waiting for a later block, so the core starts one and comes back.
#pragma once

#include "sim/model/model.h"

typedef struct {
    Block *block;
    uint32_t warp;
    bool progressed; // since this pass over the block's warps began
    GQueue waiting;  // blocks that were set aside, oldest first
    Block *spare;
} Turns;

// Selects the warp to run, after one that stopped or `yielded`. Returns false when the grid has
// nothing left for this core, or after a fault.
bool turns_next(Turns *turns, Grid *grid, Executor *x, bool yielded);

// Call after each step. Returns as turns_next() does.
HOT_INLINE bool turns_follow_step(Turns *turns, Grid *grid, Executor *x) {
    if (G_LIKELY(x->warp->active && !(x->events & (EVENT_FAULT | EVENT_YIELDED))))
        return true;
    if (!(x->events & EVENT_FAULT))
        return turns_next(turns, grid, x, x->warp->active != 0);
    grid->fault = x->fault;
    return false;
}

// As a Model's list_blocks.
bool turns_list_blocks(const Turns *turns, const Grid *grid, GPtrArray *blocks);

// Restoring also selects the warp that was running.
void turns_archive(Turns *turns, Executor *x, Archive *archive);

void turns_clear(Turns *turns);
