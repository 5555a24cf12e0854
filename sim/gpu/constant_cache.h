// An SM's constant cache. Each launch finds it empty, and a warp that misses stalls until the block
// has come. Its traffic is too small to trouble L2, so a miss has a fixed cost.
#pragma once

#include "sim/exec/executor.h"

enum { CONSTANT_BLOCK_BYTES = 256, CONSTANT_BLOCKS = 128 };

typedef struct {
    struct {
        uint64_t block, ready_cycle; // the second is 0 while the place is empty
    } places[CONSTANT_BLOCKS];
} ConstantCache;

// Returns the cycle by which it has all that the lanes read.
static inline uint64_t constant_cache_read(ConstantCache *cache, const Access *access,
                                           uint64_t cycle, unsigned miss_cycles) {
    uint32_t lanes = access->lanes[SPACE_CONST];
    FOR_EACH_BIT (lane, access->span ? lanes : lanes & -lanes) {
        uint64_t block = access->address[lane] / CONSTANT_BLOCK_BYTES;
        uint64_t *held = &cache->places[block % CONSTANT_BLOCKS].block;
        uint64_t *ready = &cache->places[block % CONSTANT_BLOCKS].ready_cycle;
        if (*held != block || !*ready) {
            *held = block;
            *ready = cycle + miss_cycles;
        }
        cycle = MAX(cycle, *ready);
    }
    return cycle;
}
