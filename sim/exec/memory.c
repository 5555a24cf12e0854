#include "sim/exec/memory.h"

#include "isa/influence.h"
#include "sim/exec/sharing.h"
#include "sim/host/host_memory.h"
#include "sim/host/sparse.h"

enum {
    ALLOCATION_ALIGNMENT = 256, // as cudaMalloc promises
    STRAY_BYTES = 1 << 20,      // how far beyond twice its size an address may still be an array's
};

// An array that no kernel writes is the job's own copy.
static uint8_t *first_contents(void *initial, uint64_t bytes, bool written) {
    if (initial && !written)
        return initial;
    uint8_t *zeros = host_allocate(bytes);
    return zeros && initial ? sparse_copy(zeros, initial, bytes) : zeros;
}

uint64_t region_span(const Region *region) {
    return round_up(region->bytes, ALLOCATION_ALIGNMENT);
}

Region region_of_array(const Array *array, void *data, uint64_t *next_physical) {
    Region region = {.space = array_space(array),
                     .data = data,
                     .bytes = array_bytes(array),
                     .address = array->address,
                     .physical = *next_physical,
                     .name = array->name,
                     .type = array->type};
    *next_physical += region_span(&region);
    return region;
}

bool memory_init(Memory *memory, const Job *job, Diagnostics *diagnostics) {
    const Program *program = job->program;
    memory->job = job;
    memory->regions = g_new0(Region, program->array_count + 1);
    g_autofree bool *written = arrays_accessed(program, opcode_writes_memory);
    uint64_t physical = 0;
    for (unsigned i = 0; i < program->array_count; i++) {
        const Array *array = &program->arrays[i];
        memory->regions[i] = region_of_array(
            array, first_contents(job->initial[i], array_bytes(array), written[i]), &physical);
        memory->regions[i].id = i;
        if (!memory->regions[i].data) {
            program_diagnose(program, diagnostics, DIAG_LIMIT, (Place){array->line, 0},
                             "this computer has too little memory for %s", array->name);
            return false;
        }
    }
    return true;
}

void memory_clear(Memory *memory) {
    for (unsigned i = 0; memory->regions && i < memory->job->array_count; i++)
        if (memory->regions[i].data != memory->job->initial[i])
            g_free(memory->regions[i].data);
    g_free(memory->regions);
}

unsigned memory_regions_up_to(const Memory *memory, uint64_t address) {
    unsigned low = 0, high = memory->job->program->array_count;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (memory->regions[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint64_t distance(const Region *region, uint64_t address) {
    uint64_t end = region->address + region->bytes;
    return address < region->address ? region->address - address : address - MIN(address, end - 1);
}

// NULL if there are only holes.
static Region *nearest_region(const Memory *memory, uint64_t address) {
    Region *regions = memory->regions;
    unsigned count = memory->job->program->array_count;
    unsigned below = memory_regions_up_to(memory, address), above = below;
    while (below && region_is_hole(&regions[below - 1]))
        below--;
    Region *lower = below ? &regions[below - 1] : NULL;
    if (lower && !distance(lower, address))
        return lower;
    while (above < count && region_is_hole(&regions[above]))
        above++;
    if (above < count && (!lower || distance(&regions[above], address) < distance(lower, address)))
        return &regions[above];
    return lower;
}

const Region *memory_find_region(const Memory *memory, uint64_t address) {
    unsigned count = memory->job->program->array_count;
    if (!count || !memory->regions[0].address)
        return address_region_id(address) < count ? &memory->regions[address_region_id(address)]
                                                  : NULL;
    Region *nearest = nearest_region(memory, address);
    if (!nearest || distance(nearest, address) > nearest->bytes + STRAY_BYTES)
        return NULL;
    if (G_UNLIKELY(g_atomic_int_get(&nearest->unreached)))
        sharing_reach(memory->sharing, nearest);
    return nearest;
}

// Physical addresses rise along the list, but for memory that a host program mapped out of turn.
const Region *memory_region_at(const Memory *memory, uint64_t physical) {
    const Region *region = memory->regions;
    for (unsigned count = memory->job->program->array_count; count > 1; count -= count / 2)
        region += region[count / 2].physical <= physical ? count / 2 : 0;
    if (physical - region->physical >= region->bytes)
        region = memory->regions;
    while (physical - region->physical >= region->bytes)
        region++;
    return region;
}
