#include "sim/run/inspect.h"

#include "sim/run/run_private.h"

uint64_t run_cycle(const Run *run) {
    return run->timed.model->cycle;
}

uint64_t run_visible_cycle(const Run *run) {
    return run->timed.model->visible_cycle;
}

static const Log *pending_stores(const Run *run) {
    static const Log none = {0};
    Model *model = run->timed.model;
    return model->pending_stores && run->timed.running ? model->pending_stores(model) : &none;
}

GByteArray *run_show_stores(Run *run) {
    const Log *stores = pending_stores(run);
    GByteArray *overwritten = g_byte_array_new();
    for (uint32_t i = 0; i < stores->count; i++) {
        const BufferedAccess *store = *LOG_ITEM(stores, BufferedAccess *, i);
        FOR_EACH_BIT (byte, store->bytes)
            g_byte_array_append(overwritten, store->host + byte, 1);
        buffered_accesses_commit(LOG_ITEM(stores, BufferedAccess *, i), 1);
    }
    return overwritten;
}

// Registers stay as they are: nothing reads them before the real commit writes the same values.
void run_hide_stores(Run *run, GByteArray *overwritten) {
    const Log *stores = pending_stores(run);
    size_t end = overwritten->len;
    for (uint32_t i = stores->count; i--;) {
        const BufferedAccess *store = *LOG_ITEM(stores, BufferedAccess *, i);
        size_t at = end -= (size_t)__builtin_popcountll(store->bytes);
        FOR_EACH_BIT (byte, store->bytes)
            store->host[byte] = overwritten->data[at++];
    }
    g_byte_array_unref(overwritten);
}

const Memory *run_memory(const Run *run) {
    return &run->memory;
}

void run_set_observer(Run *run, Observer observer) {
    run->timed.model->observer = observer;
}

unsigned run_warp_size(const Run *run) {
    return run->timed.model->warp_size;
}

const Grid *run_grid(const Run *run) {
    return run->timed.running ? &run->timed.grid : NULL;
}

uint64_t run_blocks_done(const Run *run) {
    return run->timed.grid.blocks_done + run->timed.model->departed_blocks;
}

const Block *run_find_block(const Run *run, uint64_t index) {
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    run->timed.model->list_blocks(run->timed.model, blocks);
    for (unsigned i = 0; i < blocks->len; i++)
        if (((const Block *)blocks->pdata[i])->index == index)
            return blocks->pdata[i];
    return NULL;
}

void run_list_warps(const Run *run, unsigned unit, GArray *warps) {
    g_array_set_size(warps, 0);
    if (run->timed.running)
        run->timed.model->list_warps(run->timed.model, unit, warps);
}

Counters run_counters(Run *run) {
    const Grid *grid = run_grid(run);
    Counters counters = run->result.counters;
    if (!grid)
        return counters;
    run->timed.model->take_stock(run->timed.model);
    for (unsigned pc = 0; pc < grid->plan->kernel->length; pc++)
        counters_add(&counters, &grid->profile[pc]);
    counters.count[COUNT_CYCLES] = run_cycle(run);
    counters.count[COUNT_SLOTS] = run_cycle(run) * machine_issue_width(&run->machine);
    return counters;
}

Counters run_profile(const Run *run, unsigned kernel, unsigned pc) {
    const Grid *grid = run_grid(run);
    Counters counters = run->result.profile[kernel][pc];
    if (grid && grid->plan->launch->kernel == kernel)
        counters_add(&counters, &grid->profile[pc]);
    return counters;
}

// Opens the snapshot's launch, unless that is the one that is open.
static void archive_launch(Run *run, Archive *archive) {
    Pass *pass = &run->timed;
    unsigned *count = &run->result.launch_count, wanted = pass->running ? *count : 0, open = wanted;
    if (open)
        pass->model->take_stock(pass->model);
    ARCHIVE(archive, wanted);
    ARCHIVE(archive, *count);
    if (wanted != open)
        pass_close(pass);
    if (wanted != open && wanted) {
        pass_open(pass, &run->memory, &run->job->program->launches[wanted - 1],
                  run->options.vectors);
        pass_begin(pass, 0, pass->plan->blocks);
    }
    if (!wanted)
        return;
    Grid *grid = &pass->grid;
    ARCHIVE(archive, grid->next_block);
    ARCHIVE(archive, grid->blocks_done);
    ARCHIVE(archive, grid->instructions);
    ARCHIVE(archive, grid->progress_at);
    ARCHIVE(archive, pass->searched_at);
    ARCHIVE(archive, pass->search_after);
    archive_bytes(archive, grid->profile, pass->plan->kernel->length * sizeof(Counters));
}

static void archive_run(void *state, Archive *archive) {
    Run *run = state;
    const Program *program = run->job->program;
    RunResult *result = &run->result;
    Model *model = run->timed.model;
    archive_launch(run, archive);
    model->archive(model, archive);
    ARCHIVE(archive, model->cycle);
    ARCHIVE(archive, model->visible_cycle);
    ARCHIVE(archive, run->state);
    ARCHIVE(archive, run->steps);
    archive_bytes(archive, result, offsetof(RunResult, launches));
    archive_bytes(archive, result->launches, result->launch_count * sizeof(LaunchResult));
    for (unsigned k = 0; k < program->kernel_count; k++)
        archive_bytes(archive, result->profile[k], program->kernels[k].length * sizeof(Counters));
    for (unsigned i = 0; i < program->array_count; i++) {
        Region *region = &run->memory.regions[i];
        if (region->data != run->job->initial[i])
            archive_bytes(archive, region->data, region->bytes);
    }
}

Snapshot *run_save(Run *run, PageStore *store) {
    return snapshot_take(store, archive_run, run);
}

void run_restore(Run *run, const Snapshot *snapshot) {
    snapshot_restore(snapshot, archive_run, run);
    remarks_forget(run->memory.remarks); // or each replay would add to what was printed
}
