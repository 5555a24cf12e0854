#include "cudart/check/guard.h"

#include "cudart/check/footprint.h"
#include "cudart/check/naming.h"
#include "cudart/session.h"
#include "isa/bits.h"

#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    uint8_t *address;
    Caller *caller;
    bool writes;
} Touch;

static struct {
    GPtrArray *allocations; // that have protected pages; NULL while the guard is down
    GHashTable *readable;   // pages that have been read since
    GArray *touches;
} guard;

static size_t page_bytes(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

// Of registered memory, only whole pages can be protected: the rest hold the program's other data.
static void protect(const Allocation *allocation, size_t low, size_t high, int protection) {
    uintptr_t page = page_bytes(), start = (uintptr_t)allocation->address;
    uintptr_t first = MAX((start + low) / page * page, round_up(start, page));
    uintptr_t end = round_up(start + high, page);
    if (allocation->kind == MEMORY_REGISTERED)
        end = MIN(end, (start + allocation->bytes) / page * page);
    if (first < end)
        mprotect((void *)first, end - first, protection);
}

static void protect_footprints(const Allocation *allocation, bool of_reads) {
    for (unsigned i = 0; i < allocation->footprints->len; i++) {
        const Footprint *footprint = allocation->footprints->pdata[i];
        if ((footprint->use == USE_READ) == of_reads && !footprint->signals)
            protect(allocation, footprint->low, footprint->high, of_reads ? PROT_READ : PROT_NONE);
    }
}

void guard_raise(void) {
    guard.allocations = g_ptr_array_new();
    guard.readable = g_hash_table_new(NULL, NULL);
    guard.touches = g_array_new(false, false, sizeof(Touch));
    for (const GList *at = footprints_unfinished(); at; at = at->next)
        if (session_catches_faults()) {
            protect_footprints(at->data, true);
            protect_footprints(at->data, false);
            g_ptr_array_add(guard.allocations, at->data);
        }
}

// A signal does not say whether it was for a write. So reads are let through first: a touch that
// still fails is one.
bool guard_admit(void *address) {
    if (!runtime.checks)
        return false;
    g_autoptr(GRecMutexLocker) locker G_GNUC_UNUSED = g_rec_mutex_locker_new(runtime_lock());
    uint8_t *page = (uint8_t *)((uintptr_t)address / page_bytes() * page_bytes());
    const Allocation *allocation = allocation_at(page);
    if (!guard.allocations || !allocation || !allocation_on_host(allocation))
        return false;
    Touch touch = {address, caller_now(), !g_hash_table_add(guard.readable, page)};
    Touch *last =
        guard.touches->len ? &g_array_index(guard.touches, Touch, guard.touches->len - 1) : NULL;
    if (last && last->address == touch.address && last->caller == touch.caller)
        last->writes = true;
    else
        g_array_append_val(guard.touches, touch);
    return mprotect(page, page_bytes(), PROT_READ | (touch.writes ? PROT_WRITE : 0)) == 0;
}

// The latest work that it races with, or NULL.
static const Footprint *rival_of(const Touch *touch, const Allocation *allocation) {
    for (unsigned i = allocation && allocation->footprints ? allocation->footprints->len : 0;
         i--;) {
        const Footprint *footprint = allocation->footprints->pdata[i];
        if ((touch->writes || footprint->use != USE_READ) && !footprint->signals &&
            footprint_first(footprint, touch->address - allocation->address, 1) >= 0)
            return footprint;
    }
    return NULL;
}

static void judge_touches(void) {
    g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < guard.touches->len; i++) {
        const Touch *touch = &g_array_index(guard.touches, Touch, i);
        const Allocation *allocation = allocation_at(touch->address);
        const Footprint *rival = rival_of(touch, allocation);
        int line = rival ? caller_line(touch->caller) : 0;
        if (rival && g_hash_table_add(told, GINT_TO_POINTER(line)))
            session_diagnose(DIAG_RACE, line,
                             "race with the GPU: host code %s %s, while %s %s; call "
                             "cudaDeviceSynchronize or cudaStreamSynchronize first",
                             touch->writes ? "writes" : "reads",
                             naming_element(allocation, touch->address - allocation->address).text,
                             rival->work.text, footprint_deed(rival).text);
    }
}

void guard_lower(void) {
    if (!guard.allocations)
        return;
    for (unsigned i = 0; i < guard.allocations->len; i++) {
        const Allocation *allocation = guard.allocations->pdata[i];
        protect(allocation, 0, allocation->bytes, PROT_READ | PROT_WRITE);
    }
    g_clear_pointer(&guard.allocations, g_ptr_array_unref);
    judge_touches();
    g_hash_table_unref(guard.readable);
    g_array_unref(guard.touches);
}
