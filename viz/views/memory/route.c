#include "viz/views/memory/route.h"

#include "viz/views/history.h"

#include "sim/gpu/coalesce.h"

#include <stdlib.h>

static int by_start(const void *first, const void *second) {
    const Target *a = first, *b = second;
    return (a->start > b->start) - (a->start < b->start);
}

// Taking each target for a line of its own, the coalescer says which lanes share one.
static void trace_pieces(Route *route, unsigned bytes) {
    const Access *access = &route->record->access;
    LineShape shape = {lowest_bit(bytes), lowest_bit(bytes)};
    LineAccess lines[MAX_LANES];
    route->target_bytes = bytes;
    route->cost = route->target_count = coalesce(access, route->lanes, shape, lines);
    route->ideal = ideal_sectors(access, route->lanes, shape, route->cost);
    for (unsigned i = 0; i < route->target_count; i++)
        route->targets[i] = (Target){lines[i].line * bytes, lines[i].lanes, 0};
    qsort(route->targets, route->target_count, sizeof(Target), by_start);
}

static bool is_atomic(const Route *route) {
    return route->opcode != OP_LD && route->opcode != OP_ST;
}

static void trace_banks(Route *route) {
    const GpuSpec *gpu = &route->side->machine->gpu;
    const Access *access = &route->record->access;
    bool atomic = is_atomic(route);
    Wavefronts wavefronts = shared_wavefronts(access, gpu, route->opcode);
    route->cost = wavefronts.count;
    route->ideal = wavefronts.ideal;
    route->target_bytes = gpu->shared_bank_bytes;
    route->target_count = gpu->shared_banks;
    for (unsigned bank = 0; bank < route->target_count; bank++)
        route->targets[bank].start = bank;
    FOR_EACH_BIT (lane, route->lanes) {
        uint64_t word = access->address[lane] / gpu->shared_bank_bytes;
        bool broadcast = false;
        FOR_EACH_BIT (earlier, route->lanes & low_bits((unsigned)lane))
            broadcast |= !atomic && access->address[earlier] / gpu->shared_bank_bytes == word;
        for (uint64_t i = 0; i < divide_up(access->bytes, gpu->shared_bank_bytes); i++) {
            Target *bank = &route->targets[(word + i) & (gpu->shared_banks - 1)];
            bank->lanes |= 1U << lane;
            bank->words += !broadcast;
        }
    }
}

void route_trace(Route *route, const Side *side, const Record *record) {
    const Machine *machine = side->machine;
    const Instruction *instruction = side_instruction(side, record);
    const Access *access = &record->access;
    Space space = record->region.space;
    bool cpu = machine->arch == ARCH_CPU;
    *route = (Route){.side = side,
                     .record = record,
                     .kind = cpu                     ? ROUTE_LINES
                             : space == SPACE_SHARED ? ROUTE_BANKS
                             : space == SPACE_CONST  ? ROUTE_CONSTANTS
                                                     : ROUTE_SECTORS,
                     .opcode = instruction->opcode,
                     .line = instruction->line,
                     .width = cpu ? machine->cpu.simd_lanes : machine->gpu.warp_size,
                     .lanes = access->lanes[space]};
    unsigned places = distinct_addresses(access, route->lanes);
    route->used_bytes = places * access->bytes;
    if (route->kind == ROUTE_SECTORS && is_atomic(route))
        route->repeats = count_bits(route->lanes) - places;
    switch (route->kind) {
    case ROUTE_SECTORS: trace_pieces(route, machine->gpu.sector_bytes); break;
    case ROUTE_BANKS: trace_banks(route); break;
    case ROUTE_LINES: trace_pieces(route, machine->line_bytes); break;
    case ROUTE_CONSTANTS:
        trace_pieces(route, access->bytes);
        route->ideal = 1;
        break;
    }
}

MemoryLevel route_source(const Route *route) {
    return record_source(route->side->machine, route->record);
}

bool route_is_costly(const Route *route) {
    if (route->kind != ROUTE_LINES)
        return route->cost > route->ideal || route->repeats;
    return route_source(route) != LEVEL_L1;
}

bool route_element(const Route *route, uint64_t address, uint64_t *element) {
    const Region *region = &route->record->region;
    *element = (address - region->physical) / type_bytes(region->type);
    // A GPU interleaves its threads' local arrays.
    bool interleaved = region->space == SPACE_LOCAL && route->kind != ROUTE_LINES;
    return !interleaved && address - region->physical < region->bytes;
}

Array symbol_shape(const Symbol *symbol) {
    Array shape = {.name = symbol->name,
                   .role = ARRAY_TMP,
                   .type = symbol->type,
                   .rank = symbol->columns ? 2 : 1,
                   .size = {symbol->elements / MAX(symbol->columns, 1), symbol->columns},
                   .elements = symbol->elements};
    return shape;
}

Words route_element_words(const Route *route, uint64_t address) {
    const Program *program = route->side->program;
    const Region *region = &route->record->region;
    const Kernel *kernel = &program->kernels[program->launches[route->record->launch].kernel];
    uint64_t element;
    if (!route_element(route, address, &element))
        return words("%s memory", space_name(region->space));
    Array shape = region->id < FIRST_SYMBOL_ID
                      ? program->arrays[region->id]
                      : symbol_shape(&kernel->symbols[region->id - FIRST_SYMBOL_ID]);
    g_autoptr(GString) text = g_string_new(NULL);
    array_format_element(&shape, element, text);
    return words("%s", text->str);
}
