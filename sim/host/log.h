// A list that is filled and emptied over and over. Unlike a GArray it appends inline, which the
// simulator's inner loop needs; it allocates only when it outgrows its past.
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    void *items;
    uint32_t count, capacity;
} Log;

static inline void log_reserve(Log *log, uint32_t count, size_t item_bytes) {
    if (G_UNLIKELY(count > log->capacity)) {
        log->capacity = 2 * count + 16;
        log->items = g_realloc_n(log->items, log->capacity, item_bytes);
    }
}

// The new item is not cleared.
static inline void *log_append(Log *log, size_t item_bytes) {
    log_reserve(log, log->count + 1, item_bytes);
    return (char *)log->items + item_bytes * log->count++;
}

#define LOG_APPEND(log, Item) ((Item *)log_append(log, sizeof(Item)))
#define LOG_ITEM(log, Item, index) (&((Item *)(log)->items)[index])
