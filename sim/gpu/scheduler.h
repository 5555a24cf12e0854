// A sub-core's warp scheduler. Warps are ranked by age, and those whose operands are ready are kept
// as bits, in one set for each pipe that their next instruction needs. Choosing a warp is then a
// few operations on words, however many warps there are.
#pragma once

#include "isa/bits.h"
#include "sim/machine.h"

// A pipe is a TimingClass, with memory split by what it waits for.
enum {
    PIPE_UNIFORM = TIMING_CONTROL, // what is done once for a warp never waits for a unit
    PIPE_GLOBAL = TIMING_MEMORY,
    PIPE_SHARED = TIMING_COUNT,
    PIPE_CONSTANT,
    PIPE_COUNT,
};

enum { NO_WARP = UINT16_MAX, REGISTER_BANKS = 2 };

typedef struct {
    uint32_t ready_pipes; // those whose set is not empty
    uint32_t words;       // in each set
    uint32_t ranks_used;
    uint32_t last_rank; // that issued
    uint64_t next_slot; // the first cycle that is neither an issue nor a counted stall
    uint64_t free_cycle[PIPE_COUNT];
    uint64_t bank_free_cycle[REGISTER_BANKS];
    uint64_t open_cycle; // the first in which the banks let it issue again
    uint64_t *ready;     // [word][pipe]
    uint16_t *warp_at;   // [rank]; NO_WARP once it has left
} Scheduler;

// The bytes of storage that a scheduler of this many warps needs.
size_t scheduler_bytes(unsigned warps);
void scheduler_init(Scheduler *scheduler, unsigned warps, void *storage, uint64_t cycle);

static inline bool scheduler_is_full(const Scheduler *scheduler) {
    return scheduler->ranks_used == scheduler->words * 64;
}

// Closes the gaps that departed warps left, which changes the others' ranks but not their order.
void scheduler_compact(Scheduler *scheduler);

// Returns the rank of the new, youngest warp.
static inline unsigned scheduler_admit(Scheduler *scheduler, unsigned warp) {
    scheduler->warp_at[scheduler->ranks_used] = (uint16_t)warp;
    return scheduler->ranks_used++;
}

HOT_INLINE void scheduler_mark_ready(Scheduler *scheduler, unsigned rank, unsigned pipe) {
    scheduler->ready[rank / 64 * PIPE_COUNT + pipe] |= UINT64_C(1) << rank % 64;
    scheduler->ready_pipes |= 1U << pipe;
}

HOT_INLINE void scheduler_take(Scheduler *scheduler, unsigned rank, unsigned pipe) {
    scheduler->ready[rank / 64 * PIPE_COUNT + pipe] &= ~(UINT64_C(1) << rank % 64);
    uint64_t others = scheduler->ready[pipe];
    for (unsigned word = 1; word < scheduler->words; word++)
        others |= scheduler->ready[word * PIPE_COUNT + pipe];
    scheduler->ready_pipes &= ~((uint32_t)!others << pipe);
    scheduler->last_rank = rank;
}

HOT_INLINE uint64_t ready_for(const Scheduler *scheduler, unsigned word, uint32_t pipes) {
    uint64_t warps = 0;
    FOR_EACH_BIT (pipe, pipes)
        warps |= scheduler->ready[(size_t)word * PIPE_COUNT + pipe];
    return warps;
}

// The rank of the warp to issue, among those ready for the open pipes; there must be one.
// A greedy policy stays with the last warp while it can. Round-robin and greedy-then-next take the
// next one after it. Failing that, all take the oldest.
HOT_INLINE unsigned scheduler_pick(const Scheduler *scheduler, Scheduling policy,
                                   uint32_t open_pipes) {
    unsigned last_word = scheduler->last_rank / 64, oldest = UINT32_MAX;
    uint64_t last = UINT64_C(1) << scheduler->last_rank % 64;
    uint64_t stays = policy == SCHEDULE_ROUND_ROBIN ? 0 : last;
    uint64_t rotates = policy == SCHEDULE_GREEDY_THEN_OLDEST ? 0 : UINT64_MAX;
    for (unsigned word = 0; word < scheduler->words; word++) {
        uint64_t warps = ready_for(scheduler, word, open_pipes), preferred = 0;
        if (word == last_word)
            preferred = warps & (stays | (rotates & -last << 1));
        else if (word > last_word)
            preferred = warps & rotates;
        if (scheduler->words == 1)
            return lowest_bit(preferred ? preferred : warps);
        if (preferred)
            return word * 64 + lowest_bit(preferred);
        if (warps && oldest == UINT32_MAX)
            oldest = word * 64 + lowest_bit(warps);
    }
    return oldest;
}
