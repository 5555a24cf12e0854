// A set-associative cache with least-recently-used replacement, for CPU and GPU alike. It holds
// tags and no data, since the executor has the values. A line's sectors are valid or dirty one by
// one; a CPU's line is a single sector. What a miss or a write then does is up to the caller.
#pragma once

#include "sim/host/archive.h"
#include "sim/host/host_memory.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    uint64_t tag;                  // its name, and the epoch in which it came
    uint64_t ready_cycle;          // when the sectors in `filling` arrive
    uint8_t valid, dirty, filling; // a bit for each sector
    uint32_t parts;                // that were written, in sectors that are dirty but not yet valid
} CacheLine;

// Eight ways of a set. A search compares all their digests at once and reads only the lines that
// match, because the host's own cache misses are most of the cost of simulating a large cache.
typedef struct {
    uint64_t digests; // a byte of each tag's hash
    uint32_t last_used[8];
} WayGroup;

typedef struct {
    uint32_t sets, ways, groups; // the last two, of each set
    bool hashed;                 // spreads power-of-two strides over the sets, as GPUs do
    uint32_t clock, sets_allocated;
    uint64_t epoch; // part of every tag, so that changing it empties the cache
    WayGroup *directory;
    CacheLine *lines;
} Cache;

typedef struct {
    uint64_t line;
    uint8_t dirty; // 0 if nothing has to be written back
    uint8_t valid;
} Eviction;

// As count_bits(), in fewer steps for the eight that a line can have.
static inline unsigned sector_count(uint32_t sectors) {
    return (sectors * 0x08040201 >> 3 & 0x11111111) * 0x11111111 >> 28;
}

// Lines are named by address / line size.
void cache_init(Cache *cache, uint64_t lines, unsigned ways, bool hashed);
void cache_clear(Cache *cache);
void cache_archive(Cache *cache, Archive *archive);

// The same in that many zeroed bytes of the caller's, in place of cache_init() and cache_clear().
size_t cache_bytes(uint64_t lines, unsigned ways);
void cache_init_in(Cache *cache, uint64_t lines, unsigned ways, bool hashed, void *storage);

// Empties it, and uses only `lines` from now on: at most as many as it began with.
void cache_reset(Cache *cache, uint64_t lines);

static inline uint64_t cache_hash(uint64_t line) {
    return line * UINT64_C(0x9E3779B97F4A7C15);
}

static inline uint8_t cache_digest(uint64_t line) {
    return (uint8_t)(cache_hash(line) >> 24);
}

static inline size_t cache_set(const Cache *cache, uint64_t line) {
    if (cache->hashed)
        return ((cache_hash(line) >> 32) * cache->sets) >> 32;
    return cache->sets & (cache->sets - 1) ? line % cache->sets : line & (cache->sets - 1);
}

// The ways that may hold the line, as the top bit of a byte for each.
HOT_INLINE uint64_t likely_ways(const WayGroup *group, uint64_t line) {
    const uint64_t each_byte = UINT64_MAX / 255;
    uint64_t differences = group->digests ^ each_byte * cache_digest(line);
    return (differences - each_byte) & ~differences & each_byte << 7;
}

HOT_INLINE CacheLine *cache_search(Cache *cache, uint64_t line, bool uses) {
    size_t first = cache_set(cache, line) * cache->groups;
    for (size_t at = first; at < first + cache->groups; at++)
        FOR_EACH_BIT (bit, likely_ways(&cache->directory[at], line))
            if (cache->lines[at * 8 + bit / 8].tag == (cache->epoch | line)) {
                if (uses)
                    cache->directory[at].last_used[bit / 8] = ++cache->clock;
                return &cache->lines[at * 8 + bit / 8];
            }
    return NULL;
}

// NULL on a miss. A hit becomes the most recently used.
HOT_INLINE CacheLine *cache_find(Cache *cache, uint64_t line) {
    return cache_search(cache, line, true);
}

// For sectors that have been changed elsewhere. Returns whether it held any of them.
HOT_INLINE bool cache_invalidate(Cache *cache, uint64_t line, uint32_t sectors) {
    CacheLine *stale = cache_search(cache, line, false);
    if (!stale || !(stale->valid & sectors))
        return false;
    stale->valid &= ~sectors;
    return true;
}

// Makes room for a line that is not there, with no sector valid. `evicted` is NULL for a cache that
// is never dirty.
CacheLine *cache_insert(Cache *cache, uint64_t line, Eviction *evicted);

// Has the host fetch all that a search for the line could read.
HOT_INLINE void cache_prefetch(const Cache *cache, uint64_t line) {
    size_t first = cache_set(cache, line) * cache->groups;
    host_prefetch(&cache->directory[first], cache->groups * sizeof(WayGroup));
    host_prefetch(&cache->lines[first * 8], cache->ways * sizeof(CacheLine));
}
