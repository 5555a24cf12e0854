#include "sim/playback/write_map.h"

enum { MOST_CELLS = 1 << 20, FEWEST_CELLS = 1 << 12 }; // for all arrays; for any one

static uint64_t array_columns(const Array *array) {
    return array->size[array->rank - 1];
}

WriteMap *write_maps_new(const Run *run) {
    const Job *job = run_job(run);
    const Program *program = job->program;
    WriteMap *maps = g_new0(WriteMap, program->array_count + 1);
    unsigned written = 0;
    for (unsigned i = 0; i < program->array_count; i++)
        written += run_array(run, i) != job->initial[i];
    uint64_t most = MAX(MOST_CELLS / MAX(written, 1), FEWEST_CELLS);
    for (unsigned i = 0; i < program->array_count; i++) {
        WriteMap *map = &maps[i];
        map->columns = array_columns(&program->arrays[i]);
        map->rows = program->arrays[i].elements / map->columns;
        for (; map->rows * map->columns > most; map->shift++) {
            map->rows = divide_up(map->rows, 2);
            map->columns = divide_up(map->columns, 2);
        }
        if (run_array(run, i) != job->initial[i])
            map->cells = g_new0(FirstWrite, map->rows * map->columns);
    }
    return maps;
}

void write_maps_free(WriteMap *maps, const Program *program) {
    for (unsigned i = 0; i < program->array_count; i++)
        g_free(maps[i].cells);
    g_free(maps);
}

FirstWrite *write_map_cell(const WriteMap *map, const Array *array, uint32_t element) {
    uint32_t columns = (uint32_t)array_columns(array);
    return &map->cells[(element / columns >> map->shift) * map->columns +
                       (element % columns >> map->shift)];
}

static void record_element(WriteMap *map, const Array *array, uint32_t element, const Issue *issue,
                           unsigned lane) {
    const Executor *x = issue->executor;
    FirstWrite *cell = write_map_cell(map, array, element);
    if (issue->cycle >= atomic_load_explicit(&cell->after_last, memory_order_relaxed))
        atomic_store_explicit(&cell->after_last, issue->cycle + 1, memory_order_relaxed);
    if (atomic_load_explicit(&cell->after_cycle, memory_order_relaxed))
        return;
    cell->block = (uint32_t)x->block->index;
    cell->launch = plan_launch_index(x->plan);
    cell->element = element;
    cell->pc = issue->pc;
    cell->thread = (uint16_t)(x->warp->first_thread + lane);
    cell->unit = (uint16_t)issue->unit;
    atomic_store_explicit(&cell->after_cycle, issue->cycle + 1, memory_order_release);
}

void write_maps_record(WriteMap *maps, const Issue *issue) {
    const Executor *x = issue->executor;
    const Region *named = x->plan->ops[issue->pc].region;
    FOR_EACH_BIT (lane, x->access.lanes[SPACE_GLOBAL]) {
        const Region *region =
            named ? named : memory_region_at(x->plan->memory, x->access.address[lane]);
        uint64_t offset = x->access.address[lane] - region->physical;
        unsigned shift = lowest_bit(type_bytes(region->type));
        for (uint64_t element = offset >> shift; element <= (offset + x->access.bytes - 1) >> shift;
             element++)
            record_element(&maps[region->id], &x->plan->program->arrays[region->id],
                           (uint32_t)element, issue, (unsigned)lane);
    }
}
