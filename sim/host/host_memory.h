// Hints to the host about its own memory. They change no result. A large chip's state is far larger
// than the host's caches, and without them most of a run is spent waiting for one miss at a time.
#pragma once

#include "isa/bits.h"

#include <stddef.h>

enum { HOST_LINE_BYTES = 64, HOST_CACHE_BYTES = 2 << 20 }; // what one core can count on

// Starts to fetch what will soon be used, so that the misses overlap.
HOT_INLINE void host_prefetch(const void *start, size_t bytes) {
    for (size_t at = 0; at < bytes; at += HOST_LINE_BYTES)
        __builtin_prefetch((const char *)start + at);
    if (bytes)
        __builtin_prefetch((const char *)start + bytes - 1);
}

// As g_try_malloc0(), but in large pages where the host has them: they take fewer faults and TLB
// misses. Free it with g_free().
void *host_allocate(size_t bytes);

// The same for memory from elsewhere, before it is first touched.
void host_use_large_pages(void *start, size_t bytes);
