#include "cudart/allocation.h"

#include "cudart/check/checks.h"
#include "cudart/pages.h"
#include "cudart/views.h"
#include "sim/host/host_memory.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// The system puts nothing of its own accord between these, or as far again beyond them.
#define FIRST_ADDRESS UINT64_C(0x200000000000)
#define END_ADDRESS UINT64_C(0x380000000000)

enum {
    SPACING_BYTES = 2 << 20,
    GRANULE_BYTES = 512,    // of a card's allocator
    LARGE_BYTES = 64 << 10, // from here on, zeros cost nothing until they are touched
    MOST_FREED = 4096,      // that are remembered
};

static struct {
    GTree *by_address;
    GQueue freed; // the latest first
    uint64_t next_address, used_bytes;
    unsigned count;
} space = {.next_address = FIRST_ADDRESS};

int address_compare(const void *a, const void *b) {
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static GTree *tree(void) {
    if (!space.by_address)
        space.by_address = g_tree_new(address_compare);
    return space.by_address;
}

// The last allocation that overlaps a range, or NULL.
static Allocation *overlap(uint64_t first, uint64_t bytes) {
    GTreeNode *above = g_tree_upper_bound(tree(), (void *)(first + bytes - 1));
    GTreeNode *node = above ? g_tree_node_previous(above) : g_tree_node_last(tree());
    Allocation *found = node ? g_tree_node_value(node) : NULL;
    return found && (uintptr_t)found->address + found->bytes > first ? found : NULL;
}

Allocation *allocation_at(const void *address) {
    return overlap((uintptr_t)address, 1);
}

GPtrArray *allocation_list(void) {
    GPtrArray *all = g_ptr_array_new();
    for (GTreeNode *node = g_tree_node_first(tree()); node; node = g_tree_node_next(node))
        g_ptr_array_add(all, g_tree_node_value(node));
    return all;
}

const Allocation *allocation_freed_at(const void *address) {
    for (const GList *at = space.freed.head; at; at = at->next) {
        const Allocation *freed = at->data;
        if ((uintptr_t)address - (uintptr_t)freed->address < freed->bytes)
            return freed;
    }
    return NULL;
}

bool address_is_ours(const void *address) {
    return (uintptr_t)address >= FIRST_ADDRESS && (uintptr_t)address < END_ADDRESS;
}

// An address is used again only when all have had their turn, so a dangling pointer stays invalid.
static uint8_t *next_address(size_t bytes) {
    uint64_t margin = round_up(bytes, SPACING_BYTES), span = 3 * margin;
    for (unsigned laps = 0; laps < 2;) {
        uint64_t first = space.next_address;
        bool wraps = first + span > END_ADDRESS;
        laps += wraps;
        space.next_address = wraps ? FIRST_ADDRESS : first + span;
        if (!wraps && !overlap(first, span))
            return (uint8_t *)(first + margin);
    }
    return NULL;
}

bool allocation_is_pinned(const Allocation *allocation) {
    return allocation->kind == MEMORY_PINNED || allocation->kind == MEMORY_REGISTERED;
}

bool allocation_on_host(const Allocation *allocation) {
    return allocation->kind == MEMORY_MANAGED || allocation_is_pinned(allocation);
}

static uint64_t device_bytes(const Allocation *allocation) {
    return allocation_on_host(allocation) ? 0 : round_up(allocation->bytes, GRANULE_BYTES);
}

uint64_t allocation_free_bytes(void) {
    return ((uint64_t)runtime.machine.memory_mib << 20) - space.used_bytes;
}

static bool find_storage(Allocation *allocation) {
    size_t bytes = allocation->bytes;
    if (allocation_on_host(allocation)) {
        allocation->data = allocation->address + (END_ADDRESS - FIRST_ADDRESS);
        return views_map(allocation);
    }
    if (bytes < LARGE_BYTES)
        return (allocation->data = g_try_malloc0(bytes)) != NULL;
    allocation->data = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (allocation->data == MAP_FAILED)
        return false;
    host_use_large_pages(allocation->data, bytes);
    return true;
}

Array allocation_array(const Allocation *allocation) {
    uint64_t elements = allocation->bytes / type_bytes(allocation->type);
    return (Array){.name = allocation->name,
                   .role = allocation->kind == MEMORY_CONSTANT ? ARRAY_CONST : ARRAY_TMP,
                   .type = allocation->type,
                   .rank = 1,
                   .size = {elements},
                   .size_param = {-1, -1, -1, -1},
                   .elements = elements,
                   .address = (uintptr_t)allocation->address};
}

static Allocation *add(Allocation made, const char *name) {
    Allocation *allocation = g_memdup2(&made, sizeof made);
    allocation->name = name ? g_strdup(name) : g_strdup_printf("allocation %u", ++space.count);
    allocation->type = made.bytes % 4 ? TYPE_U8 : TYPE_B32;
    space.used_bytes += device_bytes(allocation);
    g_tree_insert(tree(), allocation->address, allocation);
    Array array = allocation_array(allocation);
    live_map(runtime.live, &array, allocation->data);
    if (allocation_on_host(allocation))
        views_share(allocation);
    pages_begin(allocation);
    return allocation;
}

Allocation *allocation_new(MemoryKind kind, size_t bytes, const char *name) {
    Allocation made = {.kind = kind, .bytes = bytes};
    uint64_t host_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t room = allocation_free_bytes() + (allocation_on_host(&made) ? host_bytes : 0);
    if (bytes > room || !(made.address = next_address(bytes)) || !find_storage(&made))
        return NULL;
    return add(made, name);
}

Allocation *allocation_register(void *address, size_t bytes, const char *name) {
    Allocation made = {
        .kind = MEMORY_REGISTERED, .address = address, .data = address, .bytes = bytes};
    return overlap((uintptr_t)address, bytes) ? NULL : add(made, name);
}

static void release_storage(const Allocation *allocation) {
    if (allocation->kind == MEMORY_REGISTERED)
        return;
    if (allocation_on_host(allocation))
        views_unmap(allocation);
    else if (allocation->bytes >= LARGE_BYTES)
        munmap(allocation->data, allocation->bytes);
    else
        g_free(allocation->data);
}

static void forget(Allocation *allocation) {
    g_free(allocation->name);
    g_free(allocation);
}

void allocation_free(Allocation *allocation) {
    checks_freeing(allocation);
    pages_end(allocation);
    live_unmap(runtime.live, (uintptr_t)allocation->address);
    g_tree_remove(tree(), allocation->address);
    space.used_bytes -= device_bytes(allocation);
    release_storage(allocation);
    if (allocation->made_by) {
        allocation->freed_by = caller_now();
        g_queue_push_head(&space.freed, allocation);
    } else {
        forget(allocation);
    }
    if (space.freed.length > MOST_FREED)
        forget(g_queue_pop_tail(&space.freed));
}

void allocation_free_all(void) {
    g_autoptr(GPtrArray) all = allocation_list();
    for (unsigned i = all->len; i--;) {
        Allocation *allocation = all->pdata[i];
        if (!allocation->is_variable)
            allocation_free(allocation);
    }
}

void allocation_describe(Allocation *allocation, const char *name, Type type) {
    bool renames = name && !allocation->is_variable && strcmp(name, allocation->name) != 0;
    bool retypes = type && type != allocation->type && allocation->bytes % type_bytes(type) == 0;
    if (renames) {
        g_free(allocation->name);
        allocation->name = g_strdup(name);
    }
    if (retypes)
        allocation->type = type;
    allocation->is_typed |= type && type == allocation->type;
    Array array = allocation_array(allocation);
    if (renames || retypes)
        live_describe(runtime.live, &array);
}

// Only Linux, which has MADV_REMOVE, promises that such pages then read as zeros.
static bool hand_back(G_GNUC_UNUSED const Allocation *allocation, G_GNUC_UNUSED size_t offset,
                      G_GNUC_UNUSED size_t bytes) {
#ifdef MADV_REMOVE
    int advice = allocation_on_host(allocation) ? MADV_REMOVE : MADV_DONTNEED;
    return madvise(allocation->data + offset, bytes, advice) == 0;
#else
    return false;
#endif
}

// Whole pages of zeros are handed back, so that clearing a large array does not make it take room.
void allocation_fill(Allocation *allocation, size_t offset, int value, size_t bytes) {
    size_t first = round_up(offset, LARGE_BYTES),
           end = (offset + bytes) / LARGE_BYTES * LARGE_BYTES;
    if ((uint8_t)value || first >= end || allocation->kind == MEMORY_REGISTERED ||
        !hand_back(allocation, first, end - first)) {
        memset(allocation->data + offset, value, bytes);
        return;
    }
    memset(allocation->data + offset, 0, first - offset);
    memset(allocation->data + end, 0, offset + bytes - end);
}
