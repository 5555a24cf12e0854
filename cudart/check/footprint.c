#include "cudart/check/footprint.h"

#include "cudart/check/naming.h"
#include "cudart/session.h"
#include "isa/bits.h"

#include <string.h>

enum {
    MOST_FOOTPRINTS = 256, // on one allocation; the oldest then go
    RECENT_SITES = 64,
};

// Earlier work that nothing orders before the present one, and where the two first meet.
typedef struct {
    const Footprint *footprint;
    size_t offset;
    GString *who;   // NULL until they do
    uint64_t count; // of the elements that they share
} Rival;

// A footprint in the making.
typedef struct {
    Allocation *allocation;
    Footprint *footprint;
    GArray *rivals;
} Site;

static GQueue busy; // the allocations that have footprints, and that host code can touch

static struct {
    const WorkStream *stream;
    Ticket ticket;
    Words name, title;
    int line;
    GPtrArray *sites;
    GHashTable *sites_of;       // an array of them for each allocation
    Site *recent[RECENT_SITES]; // by line
} work;

int64_t footprint_first(const Footprint *footprint, size_t offset, size_t bytes) {
    const uint8_t *bits = footprint->bits;
    for (size_t at = MAX(offset, footprint->low); at < MIN(offset + bytes, footprint->high); at++) {
        if (!bits || bits[at / 8] >> at % 8 & 1)
            return (int64_t)at;
        at |= bits[at / 8] ? 0 : 7;
    }
    return -1;
}

static const char *verb(Use use) {
    static const char *const verbs[] = {"reads", "writes", "updates", "allocates", "frees"};
    return verbs[use];
}

Words footprint_deed(const Footprint *footprint) {
    return words("%s it%s", verb(footprint->use), naming_at(footprint->line).text);
}

static void set_bits(uint8_t *bits, size_t at, size_t end) {
    for (; at < end && at % 8; at++)
        bits[at / 8] |= 1 << at % 8;
    memset(bits + at / 8, 0xff, (end - at) / 8);
    for (at += (end - at) / 8 * 8; at < end; at++)
        bits[at / 8] |= 1 << at % 8;
}

// Most footprints are one range, and never need their bits.
static void cover(Footprint *footprint, const Allocation *allocation, size_t offset, size_t end) {
    if (!footprint->high)
        footprint->low = footprint->high = offset;
    if (!footprint->bits && (offset > footprint->high || end < footprint->low)) {
        footprint->bits = g_malloc0(allocation->bytes / 8 + 1);
        set_bits(footprint->bits, footprint->low, footprint->high);
    }
    if (footprint->bits)
        set_bits(footprint->bits, offset, end);
    footprint->low = MIN(footprint->low, offset);
    footprint->high = MAX(footprint->high, end);
}

static void footprint_free(void *footprint) {
    g_free(((Footprint *)footprint)->bits);
    g_free(footprint);
}

void footprints_begin(WorkStream *stream, const char *name, bool is_kernel, int line) {
    work.stream = stream;
    work.ticket = order_add(stream);
    work.name = words("%.40s", name);
    work.title = is_kernel && line ? words("%.40s, launched%s,", name, naming_at(line).text)
                                   : words("%.40s%s", name, naming_at(line).text);
    work.line = line;
    work.sites = g_ptr_array_new();
    work.sites_of = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    memset(work.recent, 0, sizeof work.recent);
}

static Site *site_new(Allocation *allocation, Footprint made) {
    Site *site = g_new(Site, 1);
    *site =
        (Site){allocation, g_memdup2(&made, sizeof made), g_array_new(false, false, sizeof(Rival))};
    for (unsigned i = 0; allocation->footprints && i < allocation->footprints->len; i++) {
        const Footprint *earlier = allocation->footprints->pdata[i];
        if ((earlier->use != made.use || made.use == USE_WRITE) &&
            !order_precedes(earlier->ticket, work.stream))
            g_array_append_vals(site->rivals, &(Rival){.footprint = earlier}, 1);
    }
    g_ptr_array_add(work.sites, site);
    return site;
}

static bool site_is(const Site *site, const Allocation *allocation, int line, Use use) {
    return site && site->allocation == allocation && site->footprint->line == line &&
           site->footprint->use == use;
}

static Site *find_site(Allocation *allocation, int line, Use use, bool signals) {
    Site **recent = &work.recent[(2 * (unsigned)line + use) % RECENT_SITES];
    if (site_is(*recent, allocation, line, use))
        return *recent;
    GPtrArray *sites = g_hash_table_lookup(work.sites_of, allocation);
    if (!sites)
        g_hash_table_insert(work.sites_of, allocation, sites = g_ptr_array_new());
    for (unsigned i = 0; i < sites->len; i++)
        if (site_is(sites->pdata[i], allocation, line, use))
            return *recent = sites->pdata[i];
    *recent = site_new(allocation,
                       (Footprint){work.ticket, work.title, line, use, signals, .bits = NULL});
    g_ptr_array_add(sites, *recent);
    return *recent;
}

// Whether this is the first time that they meet.
static bool meet(Rival *rival, size_t offset, size_t bytes) {
    int64_t first = footprint_first(rival->footprint, offset, bytes);
    if (first < 0 || rival->count++)
        return false;
    rival->offset = (size_t)first;
    rival->who = g_string_new(NULL);
    return true;
}

void footprints_add(Allocation *allocation, Use use, size_t offset, size_t bytes) {
    Site *site = find_site(allocation, 0, use, false);
    cover(site->footprint, allocation, offset, offset + bytes);
    for (unsigned i = 0; i < site->rivals->len; i++) {
        Rival *rival = &g_array_index(site->rivals, Rival, i);
        if (meet(rival, offset, bytes))
            g_string_append(rival->who, work.name.text);
    }
}

void footprints_add_lanes(Allocation *allocation, const Executor *x, const Instruction *instruction,
                          const Region *region, uint32_t lanes) {
    Use use = instruction->opcode == OP_LD   ? USE_READ
              : instruction->opcode == OP_ST ? USE_WRITE
                                             : USE_ATOMIC;
    Site *site = find_site(allocation, instruction->line, use, instruction->is_volatile);
    const Access *access = &x->access;
    bool at_once = access->consecutive && !site->rivals->len;
    FOR_EACH_BIT (lane, at_once ? lanes & -lanes : lanes) {
        size_t offset = access->address[lane] - region->physical;
        size_t bytes = (size_t)access->bytes * (at_once ? count_bits(lanes) : 1);
        for (unsigned i = 0; i < site->rivals->len; i++) {
            Rival *rival = &g_array_index(site->rivals, Rival, i);
            if (footprint_first(site->footprint, offset, bytes) < 0 && meet(rival, offset, bytes))
                describe_thread(x->plan, x->block, x->warp->first_thread + lane, rival->who);
        }
        cover(site->footprint, allocation, offset, MIN(offset + bytes, allocation->bytes));
    }
}

static void diagnose(const Site *site, const Rival *rival, Diagnostics *races) {
    const Footprint *own = site->footprint;
    Words more = own->line && rival->count > 1
                     ? words(" (%s elements in all)", words_count(rival->count).text)
                     : words("%s", "");
    program_diagnose(live_program(runtime.live), races, DIAG_RACE,
                     (Place){own->line ? own->line : work.line, 0},
                     "race between streams: %s %s %s, while %s %s%s; put both in one stream, or "
                     "order them with cudaEventRecord and cudaStreamWaitEvent",
                     rival->who->str, verb(own->use),
                     (own->line ? naming_element_in_kernel : naming_element)(site->allocation,
                                                                             (int64_t)rival->offset)
                         .text,
                     rival->footprint->work.text, footprint_deed(rival->footprint).text, more.text);
}

static bool replaces(const Footprint *later, const Footprint *earlier, size_t allocation_bytes) {
    return later->ticket.stream == earlier->ticket.stream && later->use == earlier->use &&
           later->line == earlier->line && later->low <= earlier->low &&
           later->high >= earlier->high &&
           (!later->bits ||
            (earlier->bits && memcmp(later->bits, earlier->bits, allocation_bytes / 8 + 1) == 0));
}

static void drop_finished(GPtrArray *kept) {
    for (unsigned i = kept->len; i--;)
        if (order_precedes_host(((const Footprint *)kept->pdata[i])->ticket))
            g_ptr_array_remove_index(kept, i);
}

static void keep(Allocation *allocation, Footprint *footprint) {
    if (!allocation->footprints)
        allocation->footprints = g_ptr_array_new_with_free_func(footprint_free);
    if (!allocation->busy && allocation_on_host(allocation)) {
        g_queue_push_head(&busy, allocation);
        allocation->busy = busy.head;
    }
    drop_finished(allocation->footprints);
    GPtrArray *kept = allocation->footprints;
    for (unsigned i = kept->len; i--;)
        if (kept->len == MOST_FOOTPRINTS + i ||
            replaces(footprint, kept->pdata[i], allocation->bytes))
            g_ptr_array_remove_index(kept, i);
    g_ptr_array_add(kept, footprint);
}

// One race is told for each line: the rest of its rivals mostly have the same cause.
void footprints_end(void) {
    g_autoptr(Diagnostics) races = diagnostics_new();
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    for (unsigned s = 0; s < work.sites->len; s++) {
        const Site *site = work.sites->pdata[s];
        for (unsigned i = site->rivals->len; i--;) { // the latest first
            Rival *rival = &g_array_index(site->rivals, Rival, i);
            if (!rival->who)
                continue;
            if (g_hash_table_add(lines, GINT_TO_POINTER(site->footprint->line)))
                diagnose(site, rival, races);
            g_string_free(rival->who, true);
        }
    }
    for (unsigned s = 0; s < work.sites->len; s++) {
        g_autofree Site *site = work.sites->pdata[s];
        keep(site->allocation, site->footprint);
        g_array_unref(site->rivals);
    }
    g_clear_pointer(&work.sites, g_ptr_array_unref);
    g_clear_pointer(&work.sites_of, g_hash_table_unref);
    session_tell(races);
}

void footprints_call(const char *name, WorkStream *stream, Allocation *allocation, Use use) {
    if (!runtime.checks)
        return;
    footprints_begin(stream, name, false, caller_line(caller_now()));
    footprints_add(allocation, use, 0, allocation->bytes);
    footprints_end();
}

void footprints_forget(Allocation *allocation) {
    if (allocation->busy)
        g_queue_delete_link(&busy, g_steal_pointer(&allocation->busy));
    g_clear_pointer(&allocation->footprints, g_ptr_array_unref);
}

const GList *footprints_unfinished(void) {
    for (GList *at = busy.head, *next; at; at = next) {
        next = at->next;
        GPtrArray *kept = ((Allocation *)at->data)->footprints;
        drop_finished(kept);
        if (!kept->len)
            footprints_forget(at->data);
    }
    return busy.head;
}
