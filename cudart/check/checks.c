#include "cudart/check/checks.h"

#include "cudart/check/footprint.h"
#include "cudart/check/heap.h"
#include "cudart/check/naming.h"
#include "cudart/pages.h"
#include "cudart/session.h"

#include <string.h>

// Host code's writes cannot be watched, so new managed memory is filled with this, and any other
// value has been written. It is a NaN as a float, and twice over as a double.
#define UNWRITTEN UINT32_C(0xfff7a5c3)

enum { CHUNK_WORDS = 4096 };

static GHashTable *unsettled; // for each managed allocation, the chunks that still hold some

static Allocation *last_touched;

static void follow_lanes(void *context, const Executor *x, const Op *op, const Region *region,
                         uint32_t lanes) {
    (void)context;
    if (!last_touched || (uintptr_t)last_touched->address != region->address)
        last_touched = allocation_at((void *)region->address);
    if (last_touched == runtime.heap)
        heap_follow(x, op->instruction, region, lanes);
    else
        footprints_add_lanes(last_touched, x, op->instruction, region, lanes);
}

void checks_begin(void) {
    unsettled = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    live_watch_accesses(runtime.live, follow_lanes, NULL);
}

void checks_allocated(Allocation *allocation) {
    if (!runtime.checks || allocation_is_pinned(allocation))
        return;
    bool managed = allocation->kind == MEMORY_MANAGED;
    size_t count = allocation->bytes / sizeof(uint32_t);
    live_set_written(runtime.live, (uintptr_t)allocation->address,
                     managed ? count * sizeof(uint32_t) : allocation->bytes, false);
    if (!managed)
        return;
    for (size_t i = 0; i < count; i++)
        ((uint32_t *)allocation->data)[i] = UNWRITTEN;
    pages_untouch(allocation);
    GArray *chunks = g_array_new(false, false, sizeof(size_t));
    for (size_t first = 0; first < count; first += CHUNK_WORDS)
        g_array_append_val(chunks, first);
    g_hash_table_insert(unsettled, allocation, chunks);
}

void checks_freeing(Allocation *allocation) {
    g_hash_table_remove(unsettled, allocation);
    footprints_forget(allocation);
    last_touched = NULL;
    if (allocation == runtime.heap)
        heap_forget();
}

// Whether all of the chunk has been written.
static bool settle(const Allocation *allocation, size_t first) {
    const uint32_t *words = (const uint32_t *)allocation->data;
    size_t end = MIN(first + CHUNK_WORDS, allocation->bytes / sizeof *words), written = 0;
    if (words[first] == UNWRITTEN &&
        memcmp(words + first, words + first + 1, (end - first - 1) * sizeof *words) == 0)
        return false;
    for (size_t at = first; at < end; at++) {
        size_t start = at;
        while (at < end && words[at] != UNWRITTEN)
            at++;
        if (at > start)
            live_set_written(runtime.live, (uintptr_t)allocation->address + start * sizeof *words,
                             (at - start) * sizeof *words, true);
        written += at - start;
    }
    return written == end - first;
}

void checks_follow_host(const Allocation *allocation) {
    GArray *chunks = g_hash_table_lookup(unsettled, allocation);
    if (!chunks || !chunks->len)
        return;
    for (unsigned i = chunks->len; i--;)
        if (settle(allocation, g_array_index(chunks, size_t, i)))
            g_array_remove_index_fast(chunks, i);
    pages_untouch(allocation);
}

static uint64_t address_of(Spot spot) {
    return (uintptr_t)spot.allocation->address + spot.offset;
}

static bool on_gpu(Spot spot) {
    return spot.allocation && !allocation_is_pinned(spot.allocation);
}

void checks_copy(Spot to, Spot from, size_t bytes, int line) {
    static int unwritten_line; // is told only once, so a loop need not search again
    if (from.allocation)
        footprints_add(from.allocation, USE_READ, from.offset, bytes);
    if (to.allocation)
        footprints_add(to.allocation, USE_WRITE, to.offset, bytes);
    g_autoptr(Diagnostics) unwritten = diagnostics_new();
    if (on_gpu(to) && on_gpu(from))
        live_copy_written(runtime.live, address_of(to), address_of(from), bytes);
    else if (on_gpu(to))
        live_set_written(runtime.live, address_of(to), bytes, true);
    else if (on_gpu(from) && (!line || line != unwritten_line))
        live_check_output(runtime.live, address_of(from), bytes, line, unwritten);
    unwritten_line = unwritten->len ? line : unwritten_line;
    session_tell(unwritten);
}

void checks_begin_launch(WorkStream *stream, const char *kernel, int line) {
    if (runtime.checks)
        footprints_begin(stream, kernel, true, line);
}

void checks_end_launch(void) {
    if (!runtime.checks)
        return;
    footprints_end();
    heap_end_launch();
}

// Those of one line.
typedef struct {
    const Allocation *first;
    int line;
    uint64_t count, bytes;
} Leak;

static void add_leak(GArray *leaks, const Allocation *allocation) {
    int line = caller_line(allocation->made_by);
    unsigned i = 0;
    while (i < leaks->len && g_array_index(leaks, Leak, i).line != line)
        i++;
    if (i == leaks->len)
        g_array_append_vals(leaks, &(Leak){allocation, line, 0, 0}, 1);
    g_array_index(leaks, Leak, i).count++;
    g_array_index(leaks, Leak, i).bytes += allocation->bytes;
}

// After a fault, nothing can be freed.
void checks_tell_leaks(void) {
    if (!runtime.checks || runtime.fault)
        return;
    g_autoptr(GPtrArray) all = allocation_list();
    g_autoptr(GArray) leaks = g_array_new(false, false, sizeof(Leak));
    for (unsigned i = 0; i < all->len; i++) {
        const Allocation *allocation = all->pdata[i];
        if (allocation->made_by)
            add_leak(leaks, allocation);
    }
    for (unsigned i = 0; i < leaks->len; i++) {
        const Leak *leak = &g_array_index(leaks, Leak, i);
        session_diagnose(
            DIAG_LEAK, leak->line, "leak: %s is never freed (%s in %s); call %s after its last use",
            naming_allocation(leak->first).text, words_plural(leak->bytes, "byte").text,
            words_plural(leak->count, "allocation").text,
            allocation_is_pinned(leak->first) ? "cudaFreeHost" : "cudaFree");
    }
    heap_tell_leaks();
}
