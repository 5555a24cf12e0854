// The chip: a block dispatcher, SMs, and the memory system that they share.
//
// Nothing that one SM does can reach another sooner than the least of the memory and dispatch
// latencies. So time is cut into windows of that length: each SM runs through a window alone, on
// any host thread, and then their stores, requests and finished blocks take effect in order of
// cycle and SM. Cycle counts depend on neither the threads nor, for race-free programs, the window.
#include "sim/gpu/effects.h"
#include "sim/gpu/occupancy.h"
#include "sim/host/workers.h"
#include "sim/model/model.h"

#include <string.h>

// Waking a host thread costs about as much as a few hundred instructions or requests.
enum { WORTH_SHARING = 1000, REQUESTS_PER_TASK = 200 };

typedef struct {
    Model model;
    const Machine *machine;
    Grid *grid;
    SmLaunch launch;
    Sm **sms; // each made when first used
    unsigned sms_made, sms_in_use;
    char *blocks; // of all the SMs, kept from one launch to the next
    size_t blocks_bytes;
    MemorySystem memory;
    Port dispatcher;
    unsigned window_cycles;
    uint64_t window_start;
    bool window_open;   // the SMs have begun it, and are paused
    Log running;        // of Sm *: those with work in this window
    Effects *effects;   // of each of those
    Log departures;     // of pointers into their logs, in order of effect
    uint64_t last_work; // instructions and requests in the last window
    Workers *workers;
    unsigned worker_count, memory_tasks;
    Workbench **benches;
} Gpu;

static Sm *running_sm(const Gpu *gpu, unsigned index) {
    return *LOG_ITEM(&gpu->running, Sm *, index);
}

static void run_tasks(Gpu *gpu, Task *task, unsigned count, bool worth_sharing) {
    if (worth_sharing && gpu->worker_count > 1 && count > 1)
        workers_run(gpu->workers, task, gpu, count);
    else
        for (unsigned i = 0; i < count; i++)
            task(gpu, i, 0);
}

// A thread that never gets a task never needs a profile.
static Workbench *bench_of(Gpu *gpu, unsigned worker) {
    if (!gpu->benches[worker]) {
        Workbench *bench = gpu->benches[worker] = g_new0(Workbench, 1);
        executor_init(&bench->executor, gpu->grid->plan);
        bench->profile = g_new0(Counters, gpu->grid->plan->kernel->length);
    }
    return gpu->benches[worker];
}

static void run_sm(void *context, unsigned task, unsigned worker) {
    Gpu *gpu = context;
    Sm *sm = running_sm(gpu, task);
    if (!gpu->window_open)
        sm_receive(sm, gpu->window_start);
    sm_run(sm, bench_of(gpu, worker), gpu->window_start,
           MIN(gpu->window_start + gpu->window_cycles, gpu->model.pause_cycle));
    effects_label(&gpu->effects[task], sm);
}

// Moves the data and times the requests, for one share of each.
static void serve_memory(void *context, unsigned task, unsigned worker) {
    Gpu *gpu = context;
    Workbench *bench = bench_of(gpu, worker);
    Log *merged = &bench->merged;
    Share share = {task, gpu->memory_tasks};
    effects_merge(gpu->effects, gpu->running.count, EFFECT_STORE, share, merged);
    buffered_accesses_commit(merged->items, merged->count);
    effects_merge(gpu->effects, gpu->running.count, EFFECT_REQUEST, share, merged);
    memory_system_serve(&gpu->memory, merged->items, merged->count, gpu->window_start,
                        bench->profile);
}

// Sends the next block to a place that is free from `cycle` on.
static void dispatch(Gpu *gpu, Sm *sm, unsigned place, uint64_t cycle, unsigned latency) {
    uint64_t ticks = ticks_from_cycles(gpu->machine->gpu.dispatch_interval_cycles);
    uint64_t start = cycle + port_book(&gpu->dispatcher, cycle, ticks) + latency;
    *LOG_APPEND(&sm->arrivals, BlockEvent) = (BlockEvent){
        .place = (uint16_t)place, .block = gpu->grid->next_block++, .start_cycle = start};
    sm->next_cycle = MIN(sm->next_cycle, start);
}

static void replace_finished_blocks(Gpu *gpu) {
    Grid *grid = gpu->grid;
    effects_merge(gpu->effects, gpu->running.count, EFFECT_DEPARTURE, (Share){0, 1},
                  &gpu->departures);
    for (uint32_t i = 0; i < gpu->departures.count; i++) {
        const BlockEvent *departure = *LOG_ITEM(&gpu->departures, BlockEvent *, i);
        Sm *sm = gpu->sms[departure->sm];
        if (grid->next_block < grid->end_block)
            dispatch(gpu, sm, departure->place, gpu->window_start + departure->cycle + 1,
                     gpu->machine->gpu.dispatch_latency_cycles);
        sm->departures.count = 0;
        grid->blocks_done++;
        grid->progress_at = grid->instructions;
    }
}

// Moves to the next window in which an SM has work, and lists those that do. Fails if a pause comes
// first.
static bool find_window(Gpu *gpu) {
    uint64_t next = NEVER, start = gpu->window_start;
    for (unsigned i = 0; i < gpu->sms_in_use; i++)
        next = MIN(next, gpu->sms[i]->next_cycle);
    g_assert(next < UNANSWERED);
    if (next >= start + gpu->window_cycles)
        start = next - (next - gpu->launch.start_cycle) % gpu->window_cycles;
    if (start >= gpu->model.pause_cycle)
        return false;
    gpu->window_start = start;
    gpu->running.count = 0;
    for (unsigned i = 0; i < gpu->sms_in_use; i++)
        if (gpu->sms[i]->next_cycle < start + gpu->window_cycles)
            *LOG_APPEND(&gpu->running, Sm *) = gpu->sms[i];
    return true;
}

static void gather_results(Gpu *gpu) {
    uint64_t fault_cycle = NEVER;
    gpu->last_work = 0;
    for (unsigned i = 0; i < gpu->running.count; i++) {
        Sm *sm = running_sm(gpu, i);
        gpu->last_work += sm->instructions;
        sm->instructions = 0;
        if (sm->load_store.requests.count)
            sm->next_cycle = gpu->window_start + gpu->window_cycles; // to receive the answers
        if (sm->fault.kind != FAULT_NONE && sm->fault_cycle < fault_cycle) {
            gpu->grid->fault = sm->fault;
            fault_cycle = sm->fault_cycle;
        }
    }
    gpu->grid->instructions += gpu->last_work;
}

static void close_window(Gpu *gpu) {
    gather_results(gpu);
    uint32_t requests = effects_count(gpu->effects, gpu->running.count, EFFECT_REQUEST);
    gpu->last_work += requests;
    gpu->memory_tasks = CLAMP(requests / REQUESTS_PER_TASK, 1, gpu->worker_count);
    if (requests)
        run_tasks(gpu, serve_memory, gpu->memory_tasks, true);
    if (gpu->grid->fault.kind == FAULT_NONE)
        replace_finished_blocks(gpu);
    gpu->window_start += gpu->window_cycles;
}

static uint64_t window_departures(const Gpu *gpu) {
    return effects_count(gpu->effects, gpu->running.count, EFFECT_DEPARTURE);
}

// Once the last block has gone, the next launch may begin before this window would end.
static bool all_blocks_departed(const Gpu *gpu) {
    return gpu->grid->blocks_done + window_departures(gpu) == gpu->grid->end_block;
}

// Between windows, has the SMs take in now what they would when they next run.
static void settle(Gpu *gpu) {
    for (unsigned i = 0; !gpu->window_open && i < gpu->sms_in_use; i++)
        sm_receive(gpu->sms[i], gpu->window_start);
}

static void gpu_advance(Model *model, uint64_t instructions) {
    Gpu *gpu = (Gpu *)model;
    bool paused = false;
    while (!paused && !grid_stopped(gpu->grid) && gpu->grid->instructions < instructions) {
        paused = !gpu->window_open && !find_window(gpu);
        if (paused)
            break;
        run_tasks(gpu, run_sm, gpu->running.count, gpu->last_work >= WORTH_SHARING);
        paused = gpu->window_open = model->pause_cycle < gpu->window_start + gpu->window_cycles &&
                                    !all_blocks_departed(gpu);
        if (!paused)
            close_window(gpu);
    }
    if (model->pause_cycle != NEVER)
        settle(gpu);
    model->departed_blocks = gpu->window_open ? window_departures(gpu) : 0;
    model->visible_cycle = gpu->window_start;
    model->cycle = paused ? model->pause_cycle : gpu->window_start;
}

static void describe_launch(Gpu *gpu) {
    const Machine *machine = gpu->machine;
    const GpuSpec *spec = &machine->gpu;
    const Plan *plan = gpu->grid->plan;
    SmLaunch *launch = &gpu->launch;
    unsigned allowed = occupancy_of(machine, plan->kernel, plan->threads).blocks;
    g_free(launch->pacing);
    g_free(launch->hoisting);
    *launch = (SmLaunch){
        .machine = machine,
        .plan = plan,
        .observer = &gpu->model.observer,
        .start_cycle = gpu->window_start,
        .pacing = pacing_find(machine, plan),
        .sms = (unsigned)MIN(plan->blocks, spec->sms),
        .resident_blocks = (unsigned)MIN(allowed, divide_up(plan->blocks, spec->sms)),
    };
    launch->hoisting = hoisting_find(spec, plan, launch->pacing);
    launch->shared_bytes = launch->resident_blocks * block_shared_bytes(machine, plan->kernel);
    launch->outgrows_host_cache =
        plan->layout.bytes * launch->resident_blocks * launch->sms > HOST_CACHE_BYTES;
}

static void make_sms(Gpu *gpu, unsigned count) {
    for (; gpu->sms_made < count; gpu->sms_made++)
        sm_init(gpu->sms[gpu->sms_made] = g_new(Sm, 1), gpu->sms_made, gpu->machine, &gpu->memory);
    while (gpu->sms_made > count) {
        sm_clear(gpu->sms[--gpu->sms_made]);
        g_free(gpu->sms[gpu->sms_made]);
    }
}

// Returns false if the host has too little memory.
static bool begin_sms(Gpu *gpu) {
    const SmLaunch *launch = &gpu->launch;
    size_t sm_bytes = launch->resident_blocks * launch->plan->layout.bytes;
    if (launch->sms * sm_bytes > gpu->blocks_bytes) {
        blocks_free(gpu->blocks);
        gpu->blocks = blocks_allocate(launch->plan, (size_t)launch->sms * launch->resident_blocks);
        gpu->blocks_bytes = gpu->blocks ? launch->sms * sm_bytes : 0;
    }
    gpu->sms_in_use = gpu->blocks ? launch->sms : 0;
    make_sms(gpu, MAX(gpu->sms_made, gpu->sms_in_use));
    for (unsigned i = 0; i < gpu->sms_in_use; i++)
        sm_begin_launch(gpu->sms[i], launch, gpu->blocks + i * sm_bytes);
    return gpu->blocks != NULL;
}

// The first blocks are dealt round the SMs like cards. The launch's cost covers their latency.
static void gpu_begin(Model *model, Grid *grid) {
    Gpu *gpu = (Gpu *)model;
    uint64_t blocks = grid->plan->blocks;
    gpu->grid = grid;
    gpu->last_work = MIN(blocks, WORTH_SHARING) * grid->plan->layout.warps;
    describe_launch(gpu);
    if (!begin_sms(gpu)) {
        grid->fault.kind = FAULT_HOST_MEMORY;
        return;
    }
    for (unsigned place = 0; place < gpu->launch.resident_blocks; place++)
        for (unsigned i = 0; i < gpu->sms_in_use && grid->next_block < blocks; i++)
            dispatch(gpu, gpu->sms[i], place, gpu->window_start, 0);
}

static void gpu_take_stock(Model *model) {
    Gpu *gpu = (Gpu *)model;
    for (unsigned worker = 0; worker < gpu->worker_count; worker++) {
        g_autofree Workbench *bench = g_steal_pointer(&gpu->benches[worker]);
        if (!bench)
            continue;
        for (unsigned pc = 0; pc < gpu->grid->plan->kernel->length; pc++)
            counters_add(&gpu->grid->profile[pc], &bench->profile[pc]);
        g_free(bench->profile);
        g_free(bench->merged.items);
    }
}

// A launch ends when its last instruction has issued and its last store has been acknowledged.
static void gpu_end(Model *model) {
    Gpu *gpu = (Gpu *)model;
    const GpuSpec *spec = &gpu->machine->gpu;
    Counters *counters = &gpu->grid->unattributed;
    uint64_t end = gpu->launch.start_cycle;
    for (unsigned i = 0; i < gpu->sms_in_use; i++) {
        Sm *sm = gpu->sms[i];
        sm_receive(sm, gpu->window_start);
        end = MAX(end, sm->load_store.drained_cycle);
        for (unsigned s = 0; s < spec->schedulers; s++)
            end = MAX(end, sm->schedulers[s].next_slot);
    }
    for (unsigned i = 0; i < gpu->sms_in_use; i++)
        sm_end_launch(gpu->sms[i], end, counters);
    uint64_t cycles = end - gpu->launch.start_cycle;
    counters->count[COUNT_CYCLES] = cycles;
    counters->count[COUNT_SLOTS] = cycles * spec->sms * spec->schedulers;
    counters->stalls[STALL_IDLE] += cycles * (spec->sms - gpu->sms_in_use) * spec->schedulers;
    gpu_take_stock(model);
    model->cycle = model->visible_cycle = gpu->window_start = end;
    gpu->window_open = false;
    gpu->sms_in_use = 0;
    gpu->dispatcher = (Port){0};
}

static bool gpu_list_blocks(Model *model, GPtrArray *blocks) {
    Gpu *gpu = (Gpu *)model;
    settle(gpu);
    for (unsigned i = 0; i < gpu->sms_in_use; i++)
        FOR_EACH_BIT (place, gpu->sms[i]->occupied)
            g_ptr_array_add(blocks, sm_block(gpu->sms[i], (unsigned)place));
    return false; // every free place is filled at once
}

static void gpu_list_warps(const Model *model, unsigned unit, GArray *warps) {
    const Gpu *gpu = (const Gpu *)model;
    if (unit < gpu->sms_in_use)
        sm_list_warps(gpu->sms[unit], model->cycle, warps);
}

static const Log *gpu_pending_stores(Model *model) {
    Gpu *gpu = (Gpu *)model;
    Log *merged = &bench_of(gpu, 0)->merged;
    effects_merge(gpu->effects, gpu->window_open ? gpu->running.count : 0, EFFECT_STORE,
                  (Share){0, 1}, merged);
    return merged;
}

static void gpu_archive(Model *model, Archive *archive) {
    Gpu *gpu = (Gpu *)model;
    if (!archive_restoring(archive))
        settle(gpu);
    unsigned made = gpu->sms_made;
    ARCHIVE(archive, made);
    make_sms(gpu, made);
    for (unsigned i = 0; i < made; i++)
        sm_archive(gpu->sms[i], archive);
    memory_system_archive(&gpu->memory, archive);
    ARCHIVE(archive, gpu->dispatcher);
    ARCHIVE(archive, gpu->window_start);
    ARCHIVE(archive, gpu->window_open);
    ARCHIVE(archive, gpu->launch.start_cycle);
    g_assert(!gpu->window_open);
    model->departed_blocks = 0;
}

static void gpu_free(Model *model) {
    Gpu *gpu = (Gpu *)model;
    workers_free(gpu->workers);
    make_sms(gpu, 0);
    memory_system_clear(&gpu->memory);
    g_free(gpu->running.items);
    for (unsigned i = 0; i < gpu->machine->gpu.sms; i++)
        effects_clear(&gpu->effects[i]);
    g_free(gpu->effects);
    g_free(gpu->departures.items);
    g_free(gpu->launch.pacing);
    g_free(gpu->launch.hoisting);
    g_free(gpu->benches);
    g_free(gpu->sms);
    blocks_free(gpu->blocks);
    g_free(gpu);
}

Model *gpu_new(const Machine *machine, const RunOptions *options) {
    const GpuSpec *spec = &machine->gpu;
    Gpu *gpu = g_new0(Gpu, 1);
    gpu->model = (Model){.lanes = spec->warp_size,
                         .warp_size = spec->warp_size,
                         .begin = gpu_begin,
                         .advance = gpu_advance,
                         .take_stock = gpu_take_stock,
                         .end = gpu_end,
                         .list_blocks = gpu_list_blocks,
                         .list_warps = gpu_list_warps,
                         .pending_stores = gpu_pending_stores,
                         .archive = gpu_archive,
                         .free = gpu_free};
    gpu->machine = machine;
    gpu->sms = g_new0(Sm *, spec->sms);
    gpu->effects = g_new0(Effects, spec->sms);
    memory_system_init(&gpu->memory, machine);
    unsigned longest = options->window_cycles ? options->window_cycles : LONGEST_WINDOW;
    unsigned latency = MIN(memory_system_latency(&gpu->memory), spec->dispatch_latency_cycles);
    gpu->window_cycles = MIN(MIN(longest, LONGEST_WINDOW), latency);
    // Threads beyond the host's cores would only wake each other.
    gpu->worker_count = MIN(MIN(options->threads, g_get_num_processors()), spec->sms);
    gpu->workers = workers_new(gpu->worker_count);
    gpu->benches = g_new0(Workbench *, gpu->worker_count);
    return &gpu->model;
}
