#include "sim/cpu/hierarchy.h"

#include "isa/bits.h"

void cpu_cache_init(Cache *cache, const Machine *machine, const CacheSpec *spec) {
    *cache = (Cache){0};
    if (spec->kib)
        cache_init(cache, spec->kib * UINT64_C(1024) / machine->line_bytes, spec->ways, false);
}

void hierarchy_init(Hierarchy *hierarchy, const Machine *machine, Cache *l3, Dram *dram) {
    *hierarchy = (Hierarchy){.line_shift = lowest_bit(machine->line_bytes),
                             .prefetch_lines = machine->cpu.prefetch_lines,
                             .dram = dram};
    cpu_cache_init(&hierarchy->own[0], machine, &machine->l1);
    cpu_cache_init(&hierarchy->own[1], machine, &machine->l2);
    const Level levels[MAX_LEVELS] = {
        {&hierarchy->own[0], machine->l1.latency_cycles, COUNT_L1_HITS},
        {&hierarchy->own[1], machine->l2.latency_cycles, COUNT_L2_HITS},
        {l3, machine->l3.latency_cycles, COUNT_L3_HITS},
    };
    for (unsigned i = 0; i < MAX_LEVELS; i++)
        if (levels[i].cache->sets)
            hierarchy->levels[hierarchy->level_count++] = levels[i];
}

void hierarchy_clear(Hierarchy *hierarchy) {
    cache_clear(&hierarchy->own[0]);
    cache_clear(&hierarchy->own[1]);
}

void hierarchy_archive(Hierarchy *hierarchy, Archive *archive) {
    cache_archive(&hierarchy->own[0], archive);
    cache_archive(&hierarchy->own[1], archive);
    ARCHIVE(archive, hierarchy->streams);
    ARCHIVE(archive, hierarchy->misses);
}

// Returns when the transfer can begin.
static uint64_t book_dram(Dram *dram, const LineRequest *request, uint64_t line, bool writes) {
    unsigned channel = (unsigned)(line % dram->channel_count);
    uint64_t wait =
        dram_transfer(dram, channel, 1, writes, request->booking_cycle, request->counters);
    return MAX(request->cycle, request->booking_cycle + wait);
}

// Puts a line into a level. A dirty one that it displaces moves down, and may displace another; the
// new line is not ready before DRAM has taken the last of them.
static CacheLine *insert(Hierarchy *hierarchy, unsigned depth, const LineRequest *request,
                         uint64_t ready) {
    Eviction evicted;
    CacheLine *inserted = cache_insert(hierarchy->levels[depth].cache, request->line, &evicted);
    while (evicted.dirty) {
        uint64_t name = evicted.line;
        if (++depth == hierarchy->level_count) {
            uint64_t taken = book_dram(hierarchy->dram, request, name, true);
            ready = MAX(ready, taken);
            break;
        }
        Cache *below = hierarchy->levels[depth].cache;
        CacheLine *line = cache_find(below, name);
        evicted.dirty = 0;
        (line ? line : cache_insert(below, name, &evicted))->dirty = 1;
    }
    inserted->ready_cycle = ready;
    return inserted;
}

// Brings a line that level `top` lacks into it, and into those between it and the one that has it.
static CacheLine *fetch(Hierarchy *hierarchy, unsigned top, const LineRequest *request) {
    unsigned depth = top;
    CacheLine *line = NULL;
    while (!line && ++depth < hierarchy->level_count) {
        line = cache_find(hierarchy->levels[depth].cache, request->line);
        request->counters->count[hierarchy->levels[depth].hits + !line]++;
    }
    uint64_t ready =
        line ? MAX(request->cycle + hierarchy->levels[depth].latency_cycles, line->ready_cycle)
             : book_dram(hierarchy->dram, request, request->line, false) +
                   hierarchy->dram->latency_cycles;
    while (depth-- > top) {
        line = insert(hierarchy, depth, request, ready);
        ready = line->ready_cycle;
    }
    return line;
}

// The stream that this miss continues, or NULL after starting one in place of the stalest.
static Stream *follow_stream(Hierarchy *hierarchy, uint64_t line) {
    Stream *stalest = hierarchy->streams;
    for (Stream *stream = hierarchy->streams; stream < hierarchy->streams + PREFETCH_STREAMS;
         stream++) {
        int64_t step = (int64_t)(line - stream->last_line);
        if (stream->last_used && (step == 1 || step == -1) && stream->direction != -step) {
            *stream =
                (Stream){line, ++hierarchy->misses, (int)step, stream->ahead - (stream->ahead > 0)};
            return stream;
        }
        stalest = stream->last_used < stalest->last_used ? stream : stalest;
    }
    *stalest = (Stream){.last_line = line, .last_used = ++hierarchy->misses};
    return NULL;
}

// Two lines for each miss, so that a short run wastes little.
static void prefetch(Hierarchy *hierarchy, LineRequest request) {
    Stream *stream = follow_stream(hierarchy, request.line);
    for (unsigned i = 0; stream && i < 2 && stream->ahead < hierarchy->prefetch_lines; i++) {
        if (stream->direction < 0 && stream->last_line <= stream->ahead)
            return;
        request.line = stream->last_line + (uint64_t)((int64_t)++stream->ahead * stream->direction);
        if (!cache_find(hierarchy->levels[1].cache, request.line))
            fetch(hierarchy, 1, &request);
    }
}

uint64_t hierarchy_miss(Hierarchy *hierarchy, const LineRequest *request) {
    if (!hierarchy->level_count)
        return book_dram(hierarchy->dram, request, request->line, request->use != LINE_READ) +
               hierarchy->dram->latency_cycles;
    const Level *top = &hierarchy->levels[0];
    uint64_t soonest = request->cycle + top->latency_cycles;
    request->counters->count[top->hits + 1]++;
    bool reads = request->use != LINE_OVERWRITE;
    CacheLine *line = reads ? fetch(hierarchy, 0, request) : insert(hierarchy, 0, request, soonest);
    line->dirty = request->use != LINE_READ;
    if (reads && hierarchy->prefetch_lines && hierarchy->level_count > 1)
        prefetch(hierarchy, *request);
    return MAX(soonest, line->ready_cycle);
}
