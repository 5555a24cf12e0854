#include "sim/gpu/scheduler.h"

#include <string.h>

// Spare ranks keep compaction rare.
static unsigned words_for(unsigned warps) {
    return (unsigned)divide_up(warps + warps / 2 + 2, 64);
}

size_t scheduler_bytes(unsigned warps) {
    return words_for(warps) *
           (PIPE_COUNT * sizeof(uint64_t) + 64 * (sizeof(uint16_t) + sizeof(uint8_t)));
}

void scheduler_init(Scheduler *scheduler, unsigned warps, void *storage, uint64_t cycle) {
    unsigned words = words_for(warps);
    uint64_t *ready = memset(storage, 0, scheduler_bytes(warps));
    // Rank 0 stays empty, to stand for "no warp has issued yet".
    *scheduler = (Scheduler){.words = words,
                             .ranks_used = 1,
                             .next_slot = cycle,
                             .ready = ready,
                             .warp_at = (uint16_t *)(ready + (size_t)words * PIPE_COUNT)};
    scheduler->block_at = (uint8_t *)(scheduler->warp_at + (size_t)words * 64);
    scheduler->warp_at[0] = NO_WARP;
}

static void move_rank(Scheduler *scheduler, unsigned from, unsigned to) {
    scheduler->warp_at[to] = scheduler->warp_at[from];
    scheduler->block_at[to] = scheduler->block_at[from];
    FOR_EACH_BIT (pipe, scheduler->ready_pipes) {
        uint64_t *word = &scheduler->ready[(size_t)from / 64 * PIPE_COUNT + pipe];
        if (*word >> from % 64 & 1) {
            *word &= ~(UINT64_C(1) << from % 64);
            scheduler_mark_ready(scheduler, to, (unsigned)pipe);
        }
    }
}

void scheduler_compact(Scheduler *scheduler) {
    unsigned kept = 0, last_rank = scheduler->last_rank;
    for (unsigned rank = 0; rank < scheduler->ranks_used; rank++) {
        // The last to issue keeps its place even if it has left, since the policies start from it.
        if (rank == last_rank)
            scheduler->last_rank = kept;
        if (rank == last_rank || scheduler->warp_at[rank] != NO_WARP)
            move_rank(scheduler, rank, kept++);
    }
    scheduler->ranks_used = kept;
}
