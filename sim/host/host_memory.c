#include "sim/host/host_memory.h"

#include <glib.h>
#include <sys/mman.h>

enum { LARGE_PAGE_BYTES = 2 << 20 };

void host_use_large_pages(G_GNUC_UNUSED void *start, G_GNUC_UNUSED size_t bytes) {
#ifdef MADV_HUGEPAGE
    size_t before = round_up((uintptr_t)start, LARGE_PAGE_BYTES) - (uintptr_t)start;
    if (start && bytes >= before + LARGE_PAGE_BYTES)
        madvise((char *)start + before, (bytes - before) / LARGE_PAGE_BYTES * LARGE_PAGE_BYTES,
                MADV_HUGEPAGE);
#endif
}

void *host_allocate(size_t bytes) {
    void *start = g_try_malloc0(bytes);
    host_use_large_pages(start, bytes);
    return start;
}
