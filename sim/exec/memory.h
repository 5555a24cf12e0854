// A machine's memory: one region for each array. A region has two addresses. Programs see a virtual
// one, so far from its neighbours that a stray pointer still names the array it came from. Caches
// see a physical one, with the arrays packed as an allocator would pack them.
#pragma once

#include "sim/exec/remarks.h"
#include "sim/job.h"

enum {
    REGION_SHIFT = 40,        // a virtual address's bits above this number its region
    FIRST_SYMBOL_ID = 1 << 16 // a kernel's shared and local arrays are numbered from here
};

// Physical addresses from here up hold each thread's or block's own memory.
#define PRIVATE_MEMORY (UINT64_C(1) << 41)

typedef struct {
    Space space;
    uint32_t id;
    uint8_t *data; // NULL in shared and local memory, which each block holds for itself
    uint64_t bytes;
    uint64_t address;  // virtual, if a host program chose it; see region_address()
    uint64_t physical; // or its offset in the block's shared or the thread's local memory
    const char *name;
    Type type;
    int unreached;       // it is shared with a host program, which is to hear of its next use
    uint8_t *hosts_data; // NULL unless it is shared; see sharing.h
} Region;

// What a host program has unmapped may stay in the list for a while.
static inline bool region_is_hole(const Region *region) {
    return !region->data;
}

typedef struct Sharing Sharing;

// Appends what a thread " reads " at an address in no region, and why that is wrong. Returns a
// title: "use after free".
typedef const char *StrayExplainer(const char *verb, uint64_t address, GString *out);

typedef struct {
    const Job *job;
    Region *regions; // indexed like the program's arrays
    Remarks *remarks;
    // NULL unless a host program drives the run. A failed assertion then ends only its thread, and
    // is a remark, so that all who fail are counted before that program ends the launch.
    StrayExplainer *explain_stray;
    Sharing *sharing; // NULL if no region is shared
} Memory;

// Returns false after a diagnostic. Either way, call memory_clear() when done.
bool memory_init(Memory *memory, const Job *job, Diagnostics *diagnostics);
void memory_clear(Memory *memory);

// Takes the next physical addresses.
Region region_of_array(const Array *array, void *data, uint64_t *next_physical);
uint64_t region_span(const Region *region); // of physical addresses

// Where a host program chose the addresses: how many regions start at or below this one.
unsigned memory_regions_up_to(const Memory *memory, uint64_t address);

// The array that a virtual address belongs to or strayed from, or NULL.
const Region *memory_find_region(const Memory *memory, uint64_t address);

// The array that a physical address of global or constant memory is in.
const Region *memory_region_at(const Memory *memory, uint64_t physical);

// An array starts halfway through its span of virtual addresses, to leave room for underruns.
static inline uint64_t region_address(const Region *region) {
    return region->address ? region->address
                           : (2 * (region->id + UINT64_C(1)) + 1) << (REGION_SHIFT - 1);
}

static inline uint32_t address_region_id(uint64_t address) {
    return (uint32_t)(address >> REGION_SHIFT) - 1;
}
