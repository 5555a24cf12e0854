// What the checker knows about each byte of one piece of memory: a global array, or a block's
// shared or local memory. Nothing is allocated until it is needed.
#pragma once

#include "isa/bits.h"

#include <glib.h>
#include <stdbool.h>

// Where an uninitialised value came from; see values.h. Never 0.
typedef uint64_t Provenance;

// An access: when, by which instruction and by which thread; see order.h.
typedef uint64_t Stamp;

// A write must be checked against every read since the last, but two reads are enough to keep if
// their threads are as far apart as can be. The same goes for atomic updates.
typedef enum { LAST_WRITE, READ, OTHER_READ, UPDATE, OTHER_UPDATE, HISTORY_DEPTH } History;

typedef struct Shadow {
    uint64_t bytes;
    uint64_t unwritten;  // how many of them
    uint64_t *written;   // a bit for each; valid only while some are not
    Provenance *origins; // for each word that a copy has left unwritten; else 0

    Stamp *history[HISTORY_DEPTH];               // for each cell
    unsigned cell_shift;                         // a cell is as large as the smallest access so far
    uint64_t changed_at, skipped_at, tracked_at; // times; see races.c

    uint64_t stores; // by any thread, in the last launch that made one; see repeats.c

    uint32_t *saved_in; // for each page; see undo.c
} Shadow;

// All of it counts as written.
Shadow shadow_of(uint64_t bytes);
void shadow_clear(Shadow *shadow);

void shadow_set_written(Shadow *shadow, uint64_t offset, uint64_t bytes, bool written);
void shadow_copy_written(Shadow *to, uint64_t to_offset, const Shadow *from, uint64_t from_offset,
                         uint64_t bytes);

// For a word that holds a copy of something uninitialised: set its own after shadow_set_written().
// NULL if the host has too little memory.
Provenance *shadow_origins(Shadow *shadow);

// The first byte from `offset` on that is written, or is not; `end` if there is none before that.
uint64_t shadow_find(const Shadow *shadow, uint64_t offset, uint64_t end, bool written);

// A bit for each written byte of an aligned access.
HOT_INLINE uint32_t shadow_written_bytes(const Shadow *shadow, uint64_t offset, unsigned bytes) {
    uint64_t bits = shadow->unwritten ? shadow->written[offset / 64] >> offset % 64 : UINT64_MAX;
    return (uint32_t)bits & ((1U << bytes) - 1);
}

static inline Provenance shadow_origin(const Shadow *shadow, uint64_t offset) {
    return shadow->origins ? shadow->origins[offset / 4] : 0;
}

// Each returns false if the host has too little memory.
bool shadow_fit_cells(Shadow *shadow, unsigned access_bytes);
bool shadow_keep_history(Shadow *shadow, History which);
