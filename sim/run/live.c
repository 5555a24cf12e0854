#include "sim/run/live.h"

#include "sim/check/shadow.h"
#include "sim/run/run_private.h"

struct Live {
    Program *program;
    Job job;
    Run *run;
    // These own what the program and the run point to.
    GArray *arrays, *regions, *kernels, *profiles, *launches, *results;
    uint64_t next_physical;
    unsigned holes; // among the arrays and regions
};

// After any list has changed.
static void publish(Live *live) {
    Program *program = live->program;
    program->arrays = (void *)live->arrays->data;
    program->array_count = live->arrays->len;
    program->kernels = (void *)live->kernels->data;
    program->kernel_count = live->kernels->len;
    program->launches = (void *)live->launches->data;
    program->launch_count = live->launches->len;
    live->run->memory.regions = (void *)live->regions->data;
    live->run->result.profile = (void *)live->profiles->data;
    live->run->result.launches = (void *)live->results->data;
}

static void begin_run(Live *live, const Machine *machine, const RunOptions *options) {
    live->run = run_new_empty(&live->job, machine, options);
    live->run->state = RUN_FINISHED;
}

Live *live_new(const char *file, const Machine *machine, const RunOptions *options) {
    Live *live = g_new(Live, 1);
    *live = (Live){.program = g_new(Program, 1),
                   .arrays = g_array_new(false, false, sizeof(Array)),
                   .regions = g_array_new(false, false, sizeof(Region)),
                   .kernels = g_array_new(false, false, sizeof(Kernel)),
                   .profiles = g_array_new(false, false, sizeof(Counters *)),
                   .launches = g_array_new(false, false, sizeof(Launch)),
                   .results = g_array_new(false, true, sizeof(LaunchResult))};
    *live->program = (Program){.file = g_strdup(file)};
    live->job.program = live->program;
    begin_run(live, machine, options);
    return live;
}

void live_free(Live *live) {
    if (!live)
        return;
    // The run and the program free the lists' contents, as they would their own.
    GArray *lists[] = {live->arrays, live->kernels, live->profiles, live->launches, live->results};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_array_free(lists[i], false);
    g_array_unref(live->regions);
    live->run->memory.regions = NULL;
    sharing_free(live->run->memory.sharing);
    run_free(live->run);
    program_free(live->program);
    g_free(live);
}

Run *live_run(const Live *live) {
    return live->run;
}

void live_observe(Live *live, Observer observer) {
    Machine machine = live->run->machine;
    RunOptions options = live->run->options;
    if (!observer.issued)
        return;
    options.observer = observer;
    run_free(live->run);
    begin_run(live, &machine, &options);
}

void live_explain_strays(Live *live, StrayExplainer *explain) {
    live->run->memory.explain_stray = explain;
}

Program *live_program(const Live *live) {
    return live->program;
}

static Region *region_at(const Live *live, uint64_t address) {
    const Memory *memory = &live->run->memory;
    return &memory->regions[memory_regions_up_to(memory, address) - 1];
}

// Drops the holes from that place on, and numbers the regions that are left.
static void close_up(Live *live, unsigned place) {
    Region *regions = (void *)live->regions->data;
    Array *arrays = (void *)live->arrays->data;
    for (unsigned from = place; from < live->regions->len; from++)
        if (!region_is_hole(&regions[from])) {
            arrays[place] = arrays[from];
            regions[place] = regions[from];
            regions[place].id = place;
            place++;
        }
    live->holes -= live->regions->len - place;
    g_array_set_size(live->arrays, place);
    g_array_set_size(live->regions, place);
    publish(live);
}

void live_map(Live *live, const Array *array, void *data) {
    unsigned place = memory_regions_up_to(&live->run->memory, array->address);
    Array own = *array;
    own.name = g_strdup(array->name);
    Region region = region_of_array(&own, data, &live->next_physical);
    g_array_insert_val(live->arrays, place, own);
    g_array_insert_val(live->regions, place, region);
    // No hole may lie within the new region, or share its address.
    close_up(live, MAX(place, 1) - 1);
}

// It leaves a hole, since to move all later regions each time would take quadratic time.
void live_unmap(Live *live, uint64_t address) {
    Region *region = region_at(live, address);
    g_assert(region->address == address && !region_is_hole(region));
    if (live->run->checker)
        checker_forget(live->run->checker, region);
    if (live->run->scout)
        scout_forget(live->run->scout, region);
    // As on a card, memory that is freed and allocated again may still be in the caches.
    if (region->physical + region_span(region) == live->next_physical)
        live->next_physical = region->physical;
    Array *array = &live->program->arrays[region->id];
    g_free(array->name);
    *array = (Array){.role = ARRAY_TMP, .type = TYPE_U8};
    *region = (Region){.address = address, .physical = region->physical};
    if (2 * ++live->holes > live->regions->len)
        close_up(live, 0);
}

void live_share(Live *live, uint64_t address, SharingHost host) {
    Memory *memory = &live->run->memory;
    if (!memory->sharing)
        memory->sharing = sharing_new(host);
    Region *region = region_at(live, address);
    region->hosts_data = region->data;
    region->unreached = true;
}

void live_describe(Live *live, const Array *array) {
    Region *region = region_at(live, array->address);
    Array *own = &live->program->arrays[region->id];
    g_free(own->name);
    *own = *array;
    region->name = own->name = g_strdup(array->name);
    region->type = array->type;
}

void live_set_written(Live *live, uint64_t address, uint64_t bytes, bool written) {
    if (!live->run->checker || !bytes)
        return;
    const Region *region = region_at(live, address);
    shadow_set_written(checker_shadow(live->run->checker, region), address - region->address, bytes,
                       written);
}

void live_copy_written(Live *live, uint64_t to, uint64_t from, uint64_t bytes) {
    Checker *checker = live->run->checker;
    if (!checker || !bytes)
        return;
    const Region *target = region_at(live, to), *source = region_at(live, from);
    shadow_copy_written(checker_shadow(checker, target), to - target->address,
                        checker_shadow(checker, source), from - source->address, bytes);
}

void live_watch_accesses(Live *live, AccessWatcher *watcher, void *context) {
    if (live->run->checker)
        checker_watch_accesses(live->run->checker, watcher, context);
}

void live_check_output(Live *live, uint64_t address, uint64_t bytes, int line,
                       Diagnostics *diagnostics) {
    if (!live->run->checker || !bytes)
        return;
    const Region *region = region_at(live, address);
    checker_check_output(live->run->checker, region, address - region->address, bytes, line);
    checker_tell(live->run->checker, diagnostics);
}

unsigned live_add_kernel(Live *live, const Kernel *kernel) {
    Counters *profile = g_new0(Counters, kernel->length);
    g_array_append_vals(live->kernels, kernel, 1);
    g_array_append_val(live->profiles, profile);
    publish(live);
    return live->kernels->len - 1;
}

bool live_launch(Live *live, const Launch *launch, Diagnostics *diagnostics) {
    if (!launch_possible(live->program, launch, &live->run->machine, diagnostics)) {
        g_free(launch->constants);
        return false;
    }
    g_array_append_vals(live->launches, launch, 1);
    g_array_set_size(live->results, live->launches->len);
    publish(live);
    if (live->run->state == RUN_FAILED)
        run_reset_machine(live->run);
    live->run->state = RUN_GOING;
    return true;
}

void live_scout(Live *live, Launch *spare) {
    Run *run = live->run;
    if (!run->scout)
        run->scout = scout_new(&run->memory, run->timed.model->warp_size, &run->options);
    scout_begin(run->scout, &live->program->launches[live->launches->len - 1], spare);
}

void live_set_launch_seconds(Live *live, double seconds) {
    RunResult *result = &live->run->result;
    LaunchResult *last = &result->launches[result->launch_count - 1];
    double change = last->kernel_seconds + seconds - last->total_seconds;
    last->total_seconds += change;
    result->launch_seconds += change;
    result->total_seconds += change;
}

double live_copy(Live *live, bool to_gpu, uint64_t bytes, bool pinned) {
    return run_count_copy(live->run, to_gpu, bytes, pinned);
}

double live_move(Live *live, bool to_gpu, uint64_t bytes, double seconds) {
    return run_count_move(live->run, to_gpu, bytes, seconds);
}

void live_set_total_seconds(Live *live, double seconds) {
    live->run->result.total_seconds = seconds;
}
