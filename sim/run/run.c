#include "sim/run/run.h"

#include "sim/check/shadow.h"
#include "sim/exec/sharing.h"
#include "sim/gpu/occupancy.h"
#include "sim/run/inspect.h"
#include "sim/run/run_private.h"

#include <string.h>

double run_count_move(Run *run, bool to_gpu, uint64_t bytes, double seconds) {
    RunResult *result = &run->result;
    if (run->machine.arch != ARCH_GPU || !result->timed)
        return 0;
    *(to_gpu ? &result->copy_in_bytes : &result->copy_out_bytes) += bytes;
    *(to_gpu ? &result->copy_in_seconds : &result->copy_out_seconds) += seconds;
    result->total_seconds += seconds;
    return seconds;
}

double run_count_copy(Run *run, bool to_gpu, uint64_t bytes, bool pinned) {
    const GpuSpec *gpu = &run->machine.gpu;
    double gb_per_s = pinned ? gpu->pinned_gb_per_s : gpu->pageable_gb_per_s;
    return run_count_move(run, to_gpu, bytes,
                          gpu->copy_latency_us / 1e6 + (double)bytes / (gb_per_s * 1e9));
}

static void count_copies(Run *run) {
    const Program *program = run->job->program;
    for (unsigned i = 0; i < program->array_count; i++) {
        const Array *array = &program->arrays[i];
        if (array_is_input(array))
            run_count_copy(run, true, array_bytes(array), run->machine.gpu.pinned);
        if (array_is_output(array))
            run_count_copy(run, false, array_bytes(array), run->machine.gpu.pinned);
    }
}

static RunOptions with_defaults(RunOptions options, const Program *program,
                                const Machine *machine) {
    if (!options.warp_size)
        options.warp_size = MAX_LANES;
    if (!options.threads)
        options.threads = g_get_num_processors();
    if (!options.max_instructions)
        options.max_instructions = DEFAULT_MAX_INSTRUCTIONS;
    if (!options.exact_instructions)
        options.exact_instructions = estimate_budget(machine);
    if (options.observer.issued)
        options.threads = 1;
    // A .require must not pass or fail on an estimate, and an observer must see every issue.
    if (options.timing == TIMED_AUTO && (program->requirement_count || options.observer.issued))
        options.timing = TIMED_EXACT;
    return options;
}

static void make_models(Run *run) {
    run->timed.model =
        (run->machine.arch == ARCH_GPU ? gpu_new : cpu_new)(&run->machine, &run->options);
    run->timed.model->observer = run->options.observer;
    run->untimed.model = untimed_new(run->timed.model);
}

static void free_models(Run *run) {
    run->timed.model->free(run->timed.model);
    run->untimed.model->free(run->untimed.model);
}

void run_reset_machine(Run *run) {
    free_models(run);
    make_models(run);
}

Run *run_new_empty(const Job *job, const Machine *machine, const RunOptions *options) {
    const Program *program = job->program;
    Run *run = g_new0(Run, 1);
    run->job = job;
    run->machine = *machine;
    run->options = with_defaults(*options, program, machine);
    run->result.timed = options->timing != TIMED_OFF;
    run->result.launches = g_new0(LaunchResult, program->launch_count);
    run->result.profile = g_new(Counters *, program->kernel_count);
    for (unsigned k = 0; k < program->kernel_count; k++)
        run->result.profile[k] = g_new0(Counters, program->kernels[k].length);
    make_models(run);
    run->repeats = repeats_new();
    sampler_clear(&run->sampler);
    run->memory = (Memory){.job = job, .remarks = remarks_new()};
    if (options->check)
        run->checker = checker_new(&run->memory, run->timed.model->warp_size, options->vectors);
    return run;
}

// A card leaves garbage in an array that is given nothing.
static bool starts_unwritten(const Run *run, unsigned array) {
    ArrayRole role = run->job->program->arrays[array].role;
    return !run->job->initial[array] && (role == ARRAY_OUT || role == ARRAY_TMP);
}

Run *run_new(const Job *job, const Machine *machine, const RunOptions *options,
             Diagnostics *diagnostics) {
    if (!run_possible(job->program, machine, diagnostics))
        return NULL;
    g_autoptr(Run) run = run_new_empty(job, machine, options);
    count_copies(run);
    if (!memory_init(&run->memory, job, diagnostics))
        return NULL;
    for (unsigned i = 0; run->checker && i < job->array_count; i++) {
        const Region *region = &run->memory.regions[i];
        if (starts_unwritten(run, i))
            shadow_set_written(checker_shadow(run->checker, region), 0, region->bytes, false);
    }
    return g_steal_pointer(&run);
}

void run_free(Run *run) {
    if (!run)
        return;
    checker_free(run->checker);
    scout_free(run->scout);
    pass_close(&run->timed);
    pass_close(&run->untimed);
    free_models(run);
    sampler_clear(&run->sampler);
    g_hash_table_unref(run->repeats);
    memory_clear(&run->memory);
    remarks_free(run->memory.remarks);
    for (unsigned k = 0; k < run->job->program->kernel_count; k++)
        g_free(run->result.profile[k]);
    g_free(run->result.profile);
    g_free(run->result.launches);
    g_free(run);
}

static const Launch *current_launch(const Run *run) {
    return &run->job->program->launches[run->result.launch_count - 1];
}

static bool in_launch(const Run *run) {
    return run->timed.running || run->untimed.running;
}

uint64_t run_steps(const Run *run) {
    return run->steps + run->timed.grid.instructions + run->untimed.grid.instructions;
}

static uint64_t issues_so_far(const Run *run) {
    return run->result.counters.count[COUNT_INSTRUCTIONS] + pass_issues(&run->timed) +
           pass_issues(&run->untimed);
}

static void begin_pass(Run *run, Pass *pass, uint64_t first_block, uint64_t end_block) {
    if (!pass->plan)
        pass_open(pass, &run->memory, current_launch(run), run->options.vectors);
    pass_begin(pass, first_block, end_block);
}

static void begin_launch(Run *run) {
    const Program *program = run->job->program;
    const Machine *machine = &run->machine;
    LaunchResult *result = &run->result.launches[run->result.launch_count++];
    const Launch *launch = current_launch(run);
    const Kernel *kernel = &program->kernels[launch->kernel];
    uint64_t wave = machine_units(machine), budget = run->options.exact_instructions;
    if (machine->arch == ARCH_GPU) {
        result->occupancy = occupancy_of(machine, kernel, dim3_volume(launch->block));
        wave *= result->occupancy.blocks;
    }
    uint64_t exact = budget - MIN(run->timed_steps, budget);
    bool may_estimate = run->options.timing == TIMED_AUTO && estimate_allowed(kernel);
    bool untimed = !run->result.timed ||
                   (may_estimate && !exact && repeats_agree(run->repeats, program, launch));
    begin_pass(run, untimed ? &run->untimed : &run->timed, 0, dim3_volume(launch->grid));
    if (may_estimate && !untimed)
        sampler_init(&run->sampler, wave, budget, exact);
}

// Returns the grid that has the whole launch's counters.
static const Grid *complete_counters(Run *run) {
    Grid *timed = &run->timed.grid, *untimed = &run->untimed.grid;
    bool estimates = run->options.timing == TIMED_AUTO && run->state == RUN_GOING;
    pass_end(&run->timed);
    pass_end(&run->untimed);
    if (estimates && timed->plan && untimed->plan)
        sampler_finish(&run->sampler, timed, untimed);
    if (estimates && timed->plan)
        repeats_record(run->repeats, timed);
    else if (estimates)
        repeats_apply(run->repeats, untimed);
    return timed->plan ? timed : untimed;
}

static void end_launch(Run *run) {
    const Machine *machine = &run->machine;
    RunResult *result = &run->result;
    LaunchResult *launch = &result->launches[result->launch_count - 1];
    const Grid *grid = complete_counters(run);
    const Kernel *kernel = grid->plan->kernel;
    launch->counters = grid->unattributed;
    for (unsigned pc = 0; pc < kernel->length; pc++) {
        Counters *counters = &grid->profile[pc];
        counters_add(&launch->counters, counters);
        counters_add(&result->profile[current_launch(run)->kernel][pc], counters);
    }
    double overhead = result->timed ? machine_launch_seconds(machine, result->launch_count - 1) : 0;
    launch->estimated = result->timed && run->untimed.plan;
    launch->kernel_seconds =
        (double)launch->counters.count[COUNT_CYCLES] / (machine->clock_mhz * 1e6);
    launch->total_seconds = launch->kernel_seconds + overhead;
    counters_add(&result->counters, &launch->counters);
    result->estimated |= launch->estimated;
    result->kernel_seconds += launch->kernel_seconds;
    result->launch_seconds += overhead;
    result->total_seconds += launch->total_seconds;

    run->steps = run_steps(run);
    run->timed_steps += run->timed.grid.instructions;
    pass_close(&run->timed);
    pass_close(&run->untimed);
    sampler_clear(&run->sampler);
    sharing_end_launch(run->memory.sharing);
    if (run->checker)
        checker_end_launch(run->checker, run->state != RUN_FAILED);
}

// Hands the blocks that the sampler picks to the untimed pass.
static void take_sample(Run *run) {
    Grid *grid = &run->timed.grid;
    run->timed.model->take_stock(run->timed.model);
    uint64_t skip = sampler_mark(&run->sampler, grid, run_cycle(run), pass_issues(&run->untimed));
    if (skip)
        begin_pass(run, &run->untimed, grid->next_block, grid->next_block + skip);
    grid->next_block += skip;
    grid->blocks_done += skip;
}

static void advance_launch(Run *run, uint64_t steps, Diagnostics *diagnostics) {
    Pass *pass = run->untimed.running ? &run->untimed : &run->timed;
    uint64_t until = pass->grid.instructions + steps, limit = run->options.max_instructions;
    uint64_t next_mark = pass == &run->timed ? run->sampler.next_mark : UINT64_MAX;
    if (!pass_advance(pass, MIN(until, next_mark), limit - MIN(issues_so_far(run), limit), limit,
                      diagnostics))
        run->state = RUN_FAILED;
    else if (grid_stopped(&pass->grid))
        pass_end(pass);
    else if (pass->grid.instructions >= next_mark)
        take_sample(run);
    if (run->state == RUN_FAILED || !in_launch(run))
        end_launch(run);
    if (run->state == RUN_FAILED && run->checker) // its findings may explain the fault
        checker_tell(run->checker, diagnostics);
}

// Returns whether the next launch may begin.
static bool rehearse(Run *run, uint64_t steps) {
    uint64_t limit = run->options.max_instructions;
    uint64_t left = limit - MIN(issues_so_far(run), limit);
    const Launch *next = &run->job->program->launches[run->result.launch_count];
    return (!run->scout || scout_advance(run->scout, steps, left, limit)) &&
           (!run->checker || checker_rehearse(run->checker, next, steps, left, limit));
}

RunState run_advance_to(Run *run, uint64_t cycle, uint64_t instructions, Diagnostics *diagnostics) {
    int64_t started_us = g_get_monotonic_time();
    unsigned launches = run->job->program->launch_count;
    uint64_t until = run_steps(run) + MIN(instructions, UINT64_MAX / 4);
    run->timed.model->pause_cycle = cycle;
    while (run->state == RUN_GOING && run_steps(run) < until && run_cycle(run) < cycle) {
        if (!in_launch(run) && run->result.launch_count < launches) {
            if (!rehearse(run, until - run_steps(run)))
                break;
            begin_launch(run);
        }
        if (in_launch(run))
            advance_launch(run, until - run_steps(run), diagnostics);
        if (run->state == RUN_GOING && !in_launch(run) && run->result.launch_count == launches)
            run->state = RUN_FINISHED;
    }
    run->result.host_seconds += (double)(g_get_monotonic_time() - started_us) / 1e6;
    return run->state;
}

void run_open_launch(Run *run) {
    Model *model = run->timed.model;
    if (run->state != RUN_GOING || in_launch(run) ||
        run->result.launch_count == run->job->program->launch_count)
        return;
    begin_launch(run);
    model->pause_cycle = model->cycle;
    model->advance(model, 1);
}

RunState run_advance(Run *run, uint64_t instructions, Diagnostics *diagnostics) {
    return run_advance_to(run, UINT64_MAX, instructions, diagnostics);
}

bool run_restart_warm(Run *run, Diagnostics *diagnostics) {
    const Program *program = run->job->program;
    RunResult *result = &run->result;
    *result = (RunResult){.timed = result->timed,
                          .host_seconds = result->host_seconds,
                          .launches = result->launches,
                          .profile = result->profile};
    memset(result->launches, 0, program->launch_count * sizeof(LaunchResult));
    for (unsigned k = 0; k < program->kernel_count; k++)
        memset(result->profile[k], 0, program->kernels[k].length * sizeof(Counters));
    count_copies(run);
    g_hash_table_remove_all(run->repeats);
    run->timed_steps = 0;
    memory_clear(&run->memory);
    run->state = memory_init(&run->memory, run->job, diagnostics) ? RUN_GOING : RUN_FAILED;
    return run->state == RUN_GOING;
}

void run_take_remarks(Run *run, GString *printed, Diagnostics *overruns) {
    remarks_take(run->memory.remarks, printed, overruns);
    if (!run->checker)
        return;
    for (unsigned i = 0; run->state == RUN_FINISHED && i < run->job->array_count; i++) {
        const Array *array = &run->job->program->arrays[i];
        if (array_is_output(array))
            checker_check_output(run->checker, &run->memory.regions[i], 0, array_bytes(array),
                                 array->line);
    }
    checker_tell(run->checker, overruns);
}

RunProgress run_progress(const Run *run) {
    RunProgress progress = {.instructions = issues_so_far(run)};
    if ((run->checker && checker_progress(run->checker, &progress)) ||
        (run->scout && scout_progress(run->scout, &progress)) || !run->result.launch_count)
        return progress;
    const Pass *pass = run->untimed.running ? &run->untimed : &run->timed;
    progress.launch = run->result.launch_count - 1;
    progress.blocks = dim3_volume(current_launch(run)->grid);
    progress.blocks_done = pass->running ? pass->grid.blocks_done : progress.blocks;
    progress.line =
        pass->running && !grid_stopped(&pass->grid) ? pass_line(pass) : current_launch(run)->line;
    return progress;
}

const RunResult *run_result(const Run *run) {
    return &run->result;
}

const Job *run_job(const Run *run) {
    return run->job;
}

const Machine *run_machine(const Run *run) {
    return &run->machine;
}

const RunOptions *run_options(const Run *run) {
    return &run->options;
}

bool run_checks(const Run *run) {
    return run->checker != NULL;
}

const void *run_array(const Run *run, unsigned array) {
    return run->memory.regions[array].data;
}
