#include "cudart/pages.h"

#include "isa/bits.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// What NVIDIA's driver moves at once. Linux, too, maps up to this much at one touch.
enum { PAGE_BYTES = 64 << 10, SMALLEST_HOST_PAGE = 4096, PAGES_AT_ONCE = 256 };

// A page's state. One that nobody has touched is in neither place.
enum { ON_HOST = 1, ON_GPU = 2, READ_MOSTLY = 4, PREFERS_HOST = 8, MAPPED_FOR_GPU = 16 };

enum { RECENT_ALLOCATIONS = 32 };

typedef struct {
    uint64_t bytes;
    double driver_us;
} Cost;

static GQueue all_managed;  // the one that was used last comes first
static GHashTable *reached; // by the running kernel
static Cost owed_by_host;   // for touches that came to light only during a launch
static double fault_seconds;

static size_t page_count(const Allocation *allocation) {
    return divide_up(allocation->bytes, PAGE_BYTES);
}

static size_t page_bytes(const Allocation *allocation, size_t page) {
    return MIN(PAGE_BYTES, allocation->bytes - page * PAGE_BYTES);
}

void pages_begin(Allocation *allocation) {
    if (allocation->kind != MEMORY_MANAGED && allocation->kind != MEMORY_PINNED)
        return;
    allocation->pages = g_malloc0(page_count(allocation));
    if (allocation->kind != MEMORY_MANAGED)
        return;
    g_queue_push_head(&all_managed, allocation);
    allocation->recency = all_managed.head;
}

void pages_end(Allocation *allocation) {
    if (allocation->recency)
        g_queue_delete_link(&all_managed, g_steal_pointer(&allocation->recency));
    g_free(allocation->pages);
}

static void note_use(const Allocation *managed) {
    g_queue_unlink(&all_managed, managed->recency);
    g_queue_push_head_link(&all_managed, managed->recency);
}

static uint8_t *view(const Allocation *allocation, unsigned side) {
    return side == ON_GPU ? allocation->data : allocation->address;
}

// Unmaps a page from one side, so that its next touch shows.
static void forget(const Allocation *allocation, size_t page, unsigned side) {
    madvise(view(allocation, side) + page * PAGE_BYTES, page_bytes(allocation, page),
            MADV_DONTNEED);
}

// The page map has a word for each of the host's pages, whose top bit says that it is mapped.
static void find_touched(const uint8_t *start, size_t bytes, bool touched[PAGES_AT_ONCE]) {
    static uint64_t entries[PAGES_AT_ONCE * (PAGE_BYTES / SMALLEST_HOST_PAGE)];
    static int page_map = -1;
    if (page_map < 0)
        page_map = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    size_t host_page = (size_t)sysconf(_SC_PAGESIZE);
    ssize_t got = pread(page_map, entries, divide_up(bytes, host_page) * sizeof *entries,
                        (off_t)((uintptr_t)start / host_page * sizeof *entries));
    if (got < 0)
        reply_note(&runtime.reply, "times leave out the cost of managed and mapped memory, since "
                                   "/proc/self/pagemap cannot be read");
    memset(touched, 0, PAGES_AT_ONCE);
    for (size_t i = 0; (ssize_t)(i * sizeof *entries) < got; i++)
        touched[i * host_page / PAGE_BYTES] |= entries[i] >> 63;
}

static void move(Allocation *allocation, size_t page, unsigned side, Cost *cost) {
    uint8_t *state = &allocation->pages[page];
    unsigned other = side ^ (ON_HOST | ON_GPU);
    cost->bytes += *state & other ? page_bytes(allocation, page) : 0;
    if ((*state & other) && !(*state & READ_MOSTLY)) {
        forget(allocation, page, other);
        *state &= ~other;
    }
    *state |= side;
}

static void touch(Allocation *allocation, size_t page, unsigned side, Cost *cost) {
    uint8_t state = allocation->pages[page];
    bool stays = allocation->kind == MEMORY_PINNED ||
                 ((state & ON_HOST) && (state & (PREFERS_HOST | MAPPED_FOR_GPU)));
    if (side == ON_GPU && stays) {
        cost->bytes += page_bytes(allocation, page);
        forget(allocation, page, ON_GPU);
        return;
    }
    if (side == ON_GPU)
        cost->driver_us += state & ON_HOST ? runtime.machine.gpu.page_fault_us
                                           : runtime.machine.gpu.page_first_touch_us;
    else if (state & ON_GPU)
        cost->driver_us += runtime.machine.gpu.page_host_fault_us;
    move(allocation, page, side, cost);
}

static void follow(Allocation *allocation, unsigned side, Cost *cost) {
    bool touched[PAGES_AT_ONCE];
    for (size_t page = 0, first = 0, end = 0; page < page_count(allocation); page++) {
        if (allocation->pages[page] & side)
            continue;
        if (page >= end) {
            first = page;
            end = first + PAGES_AT_ONCE;
            find_touched(view(allocation, side) + first * PAGE_BYTES,
                         MIN(end * PAGE_BYTES, allocation->bytes) - first * PAGE_BYTES, touched);
        }
        if (touched[page - first])
            touch(allocation, page, side, cost);
    }
}

static double bus_seconds(Cost cost) {
    return (double)cost.bytes / (runtime.machine.gpu.pinned_gb_per_s * 1e9);
}

static double charge(Cost cost, unsigned side) {
    return live_move(runtime.live, side == ON_GPU, cost.bytes,
                     cost.driver_us / 1e6 + bus_seconds(cost));
}

static double charge_touches(Cost cost, unsigned side) {
    double seconds = charge(cost, side);
    fault_seconds += cost.driver_us > 0 ? seconds : 0;
    return seconds;
}

double pages_fault_seconds(void) {
    return fault_seconds;
}

static double follow_host(unsigned allocations) {
    Cost cost = owed_by_host;
    owed_by_host = (Cost){0};
    for (const GList *at = all_managed.head; at && allocations; at = at->next, allocations--)
        follow(at->data, ON_HOST, &cost);
    return charge_touches(cost, ON_HOST);
}

double pages_follow_host(Allocation *used) {
    if (used && used->recency)
        note_use(used);
    return follow_host(RECENT_ALLOCATIONS);
}

double pages_follow_host_everywhere(void) {
    return follow_host(all_managed.length);
}

bool pages_reach(Allocation *allocation) {
    if (!reached)
        reached = g_hash_table_new(NULL, NULL);
    if (!allocation->recency || !g_hash_table_add(reached, allocation->address))
        return false;
    follow(allocation, ON_HOST, &owed_by_host);
    return true;
}

// They are taken by address, since the order in which host threads reached them may vary.
double pages_follow_kernel(void) {
    Cost cost = {0};
    g_autoptr(GHashTable) addresses = g_steal_pointer(&reached);
    g_autoptr(GList) sorted =
        addresses ? g_list_sort(g_hash_table_get_keys(addresses), address_compare) : NULL;
    for (const GList *at = sorted; at; at = at->next) {
        Allocation *managed = allocation_at(at->data);
        note_use(managed);
        follow(managed, ON_GPU, &cost);
    }
    return charge_touches(cost, ON_GPU);
}

double pages_read_across(Allocation *pinned) {
    Cost cost = {0};
    if (pinned->kind == MEMORY_PINNED)
        follow(pinned, ON_GPU, &cost);
    return charge(cost, ON_GPU);
}

#define FOR_EACH_PAGE(page, offset, bytes)                                                         \
    for (size_t page = (offset) / PAGE_BYTES; page * PAGE_BYTES < (offset) + (bytes); page++)

double pages_prefetch(Allocation *managed, size_t offset, size_t bytes, bool to_gpu) {
    unsigned side = to_gpu ? ON_GPU : ON_HOST;
    Cost cost = {0};
    FOR_EACH_PAGE (page, offset, bytes)
        if (!(managed->pages[page] & side)) {
            cost.driver_us += to_gpu ? runtime.machine.gpu.prefetch_in_page_us
                                     : runtime.machine.gpu.prefetch_out_page_us;
            move(managed, page, side, &cost);
        }
    cost.driver_us += cost.driver_us > 0 ? runtime.machine.gpu.prefetch_us : 0;
    return charge(cost, side);
}

void pages_advise(Allocation *managed, size_t offset, size_t bytes, enum cudaMemoryAdvise advice,
                  bool is_gpu) {
    const struct {
        uint8_t clears, sets;
    } effects[] = {
        [cudaMemAdviseSetReadMostly] = {0, READ_MOSTLY},
        [cudaMemAdviseUnsetReadMostly] = {READ_MOSTLY, 0},
        [cudaMemAdviseSetPreferredLocation] = {PREFERS_HOST, is_gpu ? 0 : PREFERS_HOST},
        [cudaMemAdviseUnsetPreferredLocation] = {PREFERS_HOST, 0},
        [cudaMemAdviseSetAccessedBy] = {0, is_gpu ? MAPPED_FOR_GPU : 0},
        [cudaMemAdviseUnsetAccessedBy] = {is_gpu ? MAPPED_FOR_GPU : 0, 0},
    };
    FOR_EACH_PAGE (page, offset, bytes) {
        uint8_t *state = &managed->pages[page];
        *state = (*state & ~effects[advice].clears) | effects[advice].sets;
        if ((*state & ON_GPU) && (*state & ON_HOST) && !(*state & READ_MOSTLY))
            move(managed, page, ON_GPU, &(Cost){0});
    }
}

void pages_untouch(const Allocation *managed) {
    for (size_t page = 0; page < page_count(managed); page++)
        if (!(managed->pages[page] & ON_GPU))
            forget(managed, page, ON_GPU);
}

void pages_copied(Allocation *allocation, size_t offset, size_t bytes) {
    if (allocation->kind != MEMORY_MANAGED)
        return;
    FOR_EACH_PAGE (page, offset, bytes)
        if (allocation->pages[page] & ON_HOST)
            forget(allocation, page, ON_GPU);
        else
            allocation->pages[page] |= ON_GPU;
}
