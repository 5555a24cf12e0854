#include "sim/model/pass.h"

#include "sim/model/endless.h"

#include <inttypes.h>

// A launch is searched for an endless loop when no block has finished for this many instructions,
// and again each time that four times as many have passed. A search may take one step for every
// SEARCH_SHARE of them.
enum { FIRST_SEARCH = 1 << 20, SEARCH_SHARE = 16 };

void pass_open(Pass *pass, const Memory *memory, const Launch *launch, HostVectors vectors) {
    Model *model = pass->model;
    Plan *plan = plan_new(memory, launch, model->lanes, model->warp_size, vectors);
    *pass = (Pass){.model = model,
                   .plan = plan,
                   .grid = {.plan = plan, .profile = g_new0(Counters, plan->kernel->length)}};
}

void pass_close(Pass *pass) {
    pass_end(pass);
    g_free(pass->grid.profile);
    plan_free(pass->plan);
    *pass = (Pass){.model = pass->model};
}

void pass_begin(Pass *pass, uint64_t first_block, uint64_t end_block) {
    pass->grid.next_block = pass->grid.blocks_done = first_block;
    pass->grid.end_block = end_block;
    pass->running = true;
    pass->model->begin(pass->model, &pass->grid);
}

void pass_end(Pass *pass) {
    if (pass->running)
        pass->model->end(pass->model);
    pass->running = false;
}

typedef struct {
    const Block *block;
    const Warp *warp;
} Whereabouts;

// In the oldest block that has not finished.
static Whereabouts find_running_warp(const Pass *pass) {
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    pass->model->list_blocks(pass->model, blocks);
    if (!blocks->len) // paused between one block and the next
        return (Whereabouts){0};
    const Block *oldest = blocks->pdata[0];
    for (unsigned i = 1; i < blocks->len; i++)
        if (((const Block *)blocks->pdata[i])->index < oldest->index)
            oldest = blocks->pdata[i];
    return (Whereabouts){oldest, block_busiest_warp(pass->plan, oldest)};
}

int pass_line(const Pass *pass) {
    const Warp *warp = find_running_warp(pass).warp;
    return pass->plan->kernel->code[warp ? warp->pc : 0].line;
}

static void report_limit(const Pass *pass, uint64_t limit, Diagnostics *diagnostics) {
    const Plan *plan = pass->plan;
    Whereabouts at = find_running_warp(pass);
    g_assert(at.warp);
    g_autoptr(GString) thread = g_string_new(NULL);
    describe_thread(plan, at.block, at.warp->first_thread + lowest_bit(at.warp->active), thread);
    program_diagnose(
        plan->program, diagnostics, DIAG_LIMIT, (Place){pass_line(pass), 0},
        "stopped at the limit of %" PRIu64 " instructions, with %" PRIu64 " of %" PRIu64
        " blocks done and %s here; if this is no endless loop, raise --max-instructions",
        limit, pass->grid.blocks_done, plan->blocks, thread->str);
}

static bool printed_too_much(const Plan *plan, Diagnostics *diagnostics) {
    if (!remarks_overflowed(plan->memory->remarks))
        return false;
    program_diagnose(plan->program, diagnostics, DIAG_LIMIT, (Place){plan->launch->line, 0},
                     "stopped at the limit of %d MiB of printf output from one launch",
                     MOST_PRINTED_BYTES >> 20);
    return true;
}

static uint64_t next_search(const Pass *pass) {
    bool progressed = pass->grid.progress_at >= pass->searched_at;
    return pass->grid.progress_at + (progressed ? FIRST_SEARCH : pass->search_after);
}

static bool search_finds_endless_loop(Pass *pass, Diagnostics *diagnostics) {
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    bool more_can_begin = pass->model->list_blocks(pass->model, blocks);
    uint64_t quiet = pass->grid.instructions - pass->grid.progress_at;
    pass->searched_at = pass->grid.instructions + 1;
    pass->search_after = 4 * quiet;
    return find_endless_loop(pass->plan, blocks, more_can_begin,
                             MAX(quiet, FIRST_SEARCH) / SEARCH_SHARE, diagnostics);
}

bool pass_advance(Pass *pass, uint64_t until, uint64_t left, uint64_t limit,
                  Diagnostics *diagnostics) {
    Grid *grid = &pass->grid;
    uint64_t issued = pass_issues(pass);
    // An untimed step can stand for several issues. Stopping at least every FIRST_SEARCH keeps each
    // search at the same place however the run is sliced.
    uint64_t steps = MIN(left / MAX_LANES + (left > 0), FIRST_SEARCH);
    until = MIN(MIN(until, grid->instructions + steps), next_search(pass));
    if (!grid_stopped(grid))
        pass->model->advance(pass->model, until);
    if (grid->fault.kind != FAULT_NONE)
        fault_diagnose(pass->plan, &grid->fault, diagnostics);
    else if (printed_too_much(pass->plan, diagnostics))
        return false;
    if (grid_stopped(grid))
        return grid->fault.kind == FAULT_NONE;
    bool at_limit = pass_issues(pass) - issued >= left;
    if ((at_limit || grid->instructions >= next_search(pass)) &&
        search_finds_endless_loop(pass, diagnostics))
        return false;
    if (at_limit)
        report_limit(pass, limit, diagnostics);
    return !at_limit;
}
