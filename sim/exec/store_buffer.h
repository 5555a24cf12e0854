// An SM's effects on global memory during one window of cycles. The SM sees its own stores at once;
// everyone else sees them when the buffers are committed, oldest entry first. Atomics and volatile
// loads wait here whole, and write their registers at that commit.
#pragma once

#include "sim/exec/plan.h"
#include "sim/host/log.h"

enum { CHUNK_BYTES = 64, STORE_BUCKETS = 512 };

// One lane of a load or atomic that has to wait.
typedef struct {
    const Op *op;
    uint32_t *result; // its lane of the first result row
    uint32_t width;   // of a row
    uint64_t b, c;
} Deferred;

typedef struct {
    uint32_t cycle; // since the window began
    uint32_t older; // the entry before it in its bucket, plus one
    uint64_t chunk; // physical address / CHUNK_BYTES
    uint64_t bytes; // a bit for each byte of the chunk that it touches
    uint8_t *host;  // where the chunk starts
    bool is_deferred;
    union {
        uint8_t data[CHUNK_BYTES];
        Deferred deferred;
    };
} BufferedAccess;

typedef struct {
    Log entries;                    // of BufferedAccess
    uint32_t cycle;                 // for the next entry
    uint64_t regions;               // a bit for each region id, modulo 64, that has entries
    uint32_t newest[STORE_BUCKETS]; // by chunk: an entry's index plus one
} StoreBuffer;

// Most loads are from arrays that the window has not written, and need no search.
static inline bool store_buffer_touches(const StoreBuffer *buffer, const Region *region) {
    return buffer->regions >> region->id % 64 & 1;
}

// Whether any entry is in the same chunk as one of these lanes' addresses.
bool store_buffer_overlaps(const StoreBuffer *buffer, const uint64_t *address, uint32_t lanes);

void store_buffer_write(StoreBuffer *buffer, const Region *region, uint64_t address,
                        const void *bytes, unsigned size);
void store_buffer_defer(StoreBuffer *buffer, const Region *region, uint64_t address,
                        Deferred deferred);

// Reads an aligned value as this SM sees it. Fails if an atomic on it has yet to happen.
bool store_buffer_read(const StoreBuffer *buffer, const Region *region, uint64_t address,
                       uint8_t *bytes, unsigned size);

void buffered_accesses_commit(BufferedAccess *const *entries, uint32_t count); // in that order
void store_buffer_empty(StoreBuffer *buffer);
