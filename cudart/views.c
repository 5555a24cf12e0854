#define _GNU_SOURCE // for memfd_create()
#include "cudart/views.h"

#include "cudart/check/checks.h"
#include "cudart/pages.h"
#include "isa/bits.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// All allocations are parts of one open file, if a part that is freed can be made to take no room.
// Elsewhere each has its own, which is closed once it is mapped.
#ifdef MADV_REMOVE
enum { KEEPS_FILE = true };
#else
enum { KEEPS_FILE = false, MADV_REMOVE = MADV_DONTNEED };
#endif

static struct {
    int descriptor;
    uint64_t bytes;
} file = {.descriptor = -1};

// Where both exist, memfd_create() is better: containers leave shm_open() only 64 MiB.
static int open_nameless_memory(void) {
#ifdef HAVE_MEMFD_CREATE
    return memfd_create("gpusim", MFD_CLOEXEC);
#else
    g_autofree char *name = g_strdup_printf("/gpusim-%ld", (long)getpid());
    int descriptor = shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
    shm_unlink(name);
    return descriptor;
#endif
}

// An address is only a hint to mmap(), since MAP_FIXED would replace whatever is there.
static void *map(const Allocation *allocation, void *address, int flags) {
    void *mapped = mmap(address, allocation->bytes, PROT_READ | PROT_WRITE, flags | MAP_NORESERVE,
                        file.descriptor, (off_t)allocation->file_offset);
    if (mapped == MAP_FAILED)
        return NULL;
    if (!address || mapped == address)
        return mapped;
    munmap(mapped, allocation->bytes);
    return NULL;
}

static bool map_twice(const Allocation *allocation) {
    if (!map(allocation, allocation->address, MAP_SHARED))
        return false;
    if (map(allocation, allocation->data, MAP_SHARED))
        return true;
    munmap(allocation->address, allocation->bytes);
    return false;
}

bool views_map(Allocation *allocation) {
    if (file.descriptor < 0)
        file.descriptor = open_nameless_memory();
    allocation->file_offset = file.bytes;
    file.bytes += round_up(allocation->bytes, (uint64_t)sysconf(_SC_PAGESIZE));
    bool mapped = ftruncate(file.descriptor, (off_t)file.bytes) == 0 && map_twice(allocation);
    if (!KEEPS_FILE) {
        close(file.descriptor);
        file.descriptor = -1;
        file.bytes = 0;
    }
    return mapped;
}

void views_unmap(const Allocation *allocation) {
    madvise(allocation->data, allocation->bytes, MADV_REMOVE);
    munmap(allocation->address, allocation->bytes);
    munmap(allocation->data, allocation->bytes);
}

static void reach(uint64_t address) {
    Allocation *allocation = allocation_at((void *)address);
    if (pages_reach(allocation))
        checks_follow_host(allocation);
}

static bool is_in_file(const Allocation *allocation) {
    return KEEPS_FILE && allocation->kind != MEMORY_REGISTERED;
}

// Of a file, the system copies only the pages that are written.
static void *copy(uint64_t address) {
    const Allocation *allocation = allocation_at((void *)address);
    if (is_in_file(allocation))
        return map(allocation, NULL, MAP_PRIVATE);
    void *whole = g_try_malloc(allocation->bytes);
    return whole ? memcpy(whole, allocation->data, allocation->bytes) : NULL;
}

static void drop(uint64_t address, void *copied) {
    const Allocation *allocation = allocation_at((void *)address);
    if (is_in_file(allocation))
        munmap(copied, allocation->bytes);
    else
        g_free(copied);
}

void views_share(const Allocation *allocation) {
    live_share(runtime.live, (uintptr_t)allocation->address, (SharingHost){reach, copy, drop});
}
