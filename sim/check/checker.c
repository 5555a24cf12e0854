#include "sim/check/values.h"
#include "sim/exec/sharing.h"

static void free_shadow(void *shadow) {
    shadow_clear(shadow);
    g_free(shadow);
}

Checker *checker_new(const Memory *memory, unsigned warp_size, HostVectors vectors) {
    Checker *checker = g_new0(Checker, 1);
    checker->memory = memory;
    checker->vectors = vectors;
    checker->shadows = g_hash_table_new_full(NULL, NULL, NULL, free_shadow);
    checker->sources = g_array_new(false, false, sizeof(Source));
    checker->defects = defects_new();
    checker->undo = undo_new();
    checker->failure = diagnostics_new();
    checker->failures = diagnostics_new();
    order_init(&checker->order);
    rehearsal_init(checker, warp_size);
    return checker;
}

void checker_close_stage(Checker *checker) {
    pass_close(&checker->pass);
    g_clear_pointer(&checker->sites, g_free);
    g_clear_pointer(&checker->repeats, g_array_unref);
    g_clear_pointer(&checker->stage.remarks, remarks_free);
}

void checker_free(Checker *checker) {
    if (!checker)
        return;
    checker_close_stage(checker);
    g_hash_table_unref(checker->shadows);
    g_array_unref(checker->sources);
    defects_clear(&checker->defects);
    undo_clear(&checker->undo);
    g_ptr_array_unref(checker->failure);
    g_ptr_array_unref(checker->failures);
    order_clear(&checker->order);
    g_free(checker);
}

Shadow *checker_shadow(Checker *checker, const Region *region) {
    void *key = GSIZE_TO_POINTER(region_address(region));
    Shadow *shadow = g_hash_table_lookup(checker->shadows, key);
    if (!shadow) {
        shadow = g_new(Shadow, 1);
        *shadow = shadow_of(region->bytes);
        g_hash_table_insert(checker->shadows, key, shadow);
    }
    return shadow;
}

void checker_forget(Checker *checker, const Region *region) {
    g_hash_table_remove(checker->shadows, GSIZE_TO_POINTER(region_address(region)));
}

void checker_watch_accesses(Checker *checker, AccessWatcher *watcher, void *context) {
    checker->access_watcher = watcher;
    checker->access_context = context;
}

DiagnosticSite checker_site(const Checker *checker, uint32_t thread, uint32_t pc,
                            uint64_t address) {
    const Plan *plan = checker->pass.plan;
    return (DiagnosticSite){true,
                            (unsigned)(plan->launch - plan->program->launches),
                            checker->executor.block->index,
                            thread,
                            pc,
                            address};
}

// Makes each part of an instruction a step. Lanes leave a meeting by its length, and so pass the
// parts that have run before it.
static void unfuse(Plan *plan, const Site *sites) {
    for (uint32_t pc = 0; pc < plan->kernel->length; pc++) {
        Op *op = &plan->ops[pc];
        if (op->length == 1)
            continue;
        op->run = op->head;
        op->length = 1 + (sites[pc].kind == SITE_MEETING ? op->instruction->prepared : 0);
    }
}

void checker_open_stage(Checker *checker, const Launch *launch) {
    checker->stage = *checker->memory;
    checker->stage.remarks = remarks_new();
    pass_open(&checker->pass, &checker->stage, launch, checker->vectors);
    g_assert(checker->pass.plan);
    checker->sites = sites_new(checker->pass.plan);
}

static void open_rehearsal(Checker *checker, const Launch *launch) {
    sharing_begin_trial(checker->memory->sharing);
    checker_open_stage(checker, launch);
    Plan *plan = checker->pass.plan;
    unfuse(plan, checker->sites);
    checker->restarts = 0;
    pass_begin(&checker->pass, 0, plan->blocks);
    checker->opened_at = checker->order.launched_at;
}

static void restart(Checker *checker) {
    Pass *pass = &checker->pass;
    pass_end(pass);
    undo_all(&checker->undo);
    remarks_free(checker->stage.remarks); // or what it printed would count towards the limit again
    checker->stage.remarks = remarks_new();
    defects_drop_pending(&checker->defects);
    g_clear_pointer(&checker->repeats, g_array_unref);
    checker->must_restart = false;
    checker->restarts++;
    pass->grid.instructions = pass->grid.progress_at = pass->searched_at = 0;
    pass_begin(pass, 0, pass->plan->blocks);
}

static bool has_room(Checker *checker) {
    const Plan *plan = checker->pass.plan;
    bool too_long = plan->kernel->length > 1U << STAMP_PC_BITS ||
                    stamp_time(stamp_of(2 * checker->order.now, 0, 0)) < checker->order.now * 2;
    if (checker->lacks_memory || too_long)
        program_diagnose(plan->program, checker->failure, DIAG_LIMIT,
                         (Place){plan->launch->line, 0}, "%s; run a smaller case",
                         too_long ? "the run is too long for --check"
                                  : "this computer has too little memory for --check");
    return !checker->lacks_memory && !too_long;
}

// Host code sees nothing that a rehearsal writes, and so cannot answer it.
static bool may_have_waited_for_host(const Checker *checker) {
    const Diagnostic *failure = checker->failure->len ? checker->failure->pdata[0] : NULL;
    if (!failure || failure->kind != DIAG_ENDLESS_LOOP)
        return false;
    const Site *end = checker->sites + checker->pass.plan->kernel->length;
    for (const Site *site = checker->sites; site < end; site++)
        if (site->is_strong && site->write_count && site->region && site->region->hosts_data)
            return true;
    return false;
}

bool checker_rehearse(Checker *checker, const Launch *launch, uint64_t steps, uint64_t left,
                      uint64_t limit) {
    Pass *pass = &checker->pass;
    if (!pass->plan)
        open_rehearsal(checker, launch);
    uint64_t until = pass->grid.instructions + steps;
    while (!grid_stopped(&pass->grid) || pass->grid.fault.kind) {
        if (!has_room(checker) || !pass_advance(pass, until, left - MIN(pass_issues(pass), left),
                                                limit, checker->failure))
            break;
        if (checker->must_restart)
            restart(checker);
        else if (pass->grid.instructions >= until && !grid_stopped(&pass->grid))
            return false;
    }
    checker->must_restart = checker->lacks_memory = false;
    repeats_judge(checker);
    checker->lost_track |= checker->failure->len > 0;
    if (may_have_waited_for_host(checker))
        g_ptr_array_set_size(checker->failure, 0);
    checker_close_stage(checker);
    undo_data(&checker->undo);
    sharing_end_trial(checker->memory->sharing);
    defects_keep_pending(&checker->defects);
    return true;
}

// The launch itself reports a fault that its rehearsal had, unless it was luckier.
void checker_end_launch(Checker *checker, bool finished) {
    undo_compare(&checker->undo);
    if (finished && checker->failure->len && !checker->has_told_failure) {
        Diagnostic *failure = g_ptr_array_steal_index(checker->failure, 0);
        if (failure->kind != DIAG_LIMIT)
            diagnostic_append(failure, " (if threads run in another order)");
        g_ptr_array_add(checker->failures, failure);
        checker->has_told_failure = true;
    }
    g_ptr_array_set_size(checker->failure, 0);
}

bool checker_progress(const Checker *checker, RunProgress *progress) {
    const Pass *pass = &checker->pass;
    if (!pass->plan)
        return false;
    progress->launch = (unsigned)(pass->plan->launch - pass->plan->program->launches);
    progress->blocks = pass->plan->blocks;
    progress->blocks_done = pass->grid.blocks_done;
    progress->instructions += pass_issues(pass);
    progress->line = pass_line(pass);
    return true;
}

void checker_tell(Checker *checker, Diagnostics *diagnostics) {
    defects_tell(&checker->defects, checker->memory->job->program, diagnostics);
    while (checker->failures->len)
        g_ptr_array_add(diagnostics, g_ptr_array_steal_index(checker->failures, 0));
}
