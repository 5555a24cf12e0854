#include "sim/playback/survey.h"

#include <math.h>

enum {
    MOST_SAMPLES = 1024,
    MOST_FIRST_ACCESSES = 4096,
    SLICE_STEPS = 1 << 16,
    // Snapshots begin this far apart, or further if the state is large, so that taking them costs a
    // small share of the run.
    FEWEST_STEPS_APART = 1 << 17,
    STATE_BYTES_PER_STEP = 32,
};

struct Survey {
    Run *run;
    RunOptions options;
    PageStore *store;
    WriteMap *writes;
    Journal *journal;
    Diagnostics *findings;      // of --check, until the ending takes them; NULL without it
    const Launch **accessed_in; // for each line, the launch of its latest first access
    Ending ending;
    double copy_in_seconds, copy_out_seconds, cycles_per_second;
    double launch_seconds, first_launch_extra_seconds;
    uint64_t sample_interval, checkpoint_interval, next_checkpoint;
    GThread *thread;
    atomic_bool cancelled;

    GMutex lock; // for all below
    GCond moved;
    uint64_t horizon;
    bool ended;
    GArray *samples, *checkpoints, *launch_ends;
    GPtrArray *first_accesses;
};

static void note_first_access(Survey *survey, const Issue *issue) {
    const Plan *plan = issue->executor->plan;
    const Launch **seen = &survey->accessed_in[plan->ops[issue->pc].instruction->line];
    if (*seen == plan->launch || (*seen && survey->first_accesses->len >= MOST_FIRST_ACCESSES))
        return;
    *seen = plan->launch;
    Record record = record_of(issue);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&survey->lock);
    g_ptr_array_add(survey->first_accesses, g_memdup2(&record, sizeof record));
}

static void observe(void *context, const Issue *issue) {
    Survey *survey = context;
    const Executor *x = issue->executor;
    Ending *ending = &survey->ending;
    journal_observe(survey->journal, issue);
    if (x->events & EVENT_ACCESSED && !survey->options.observer.brief)
        note_first_access(survey, issue);
    if ((x->events & EVENT_ACCESSED) && x->plan->ops[issue->pc].instruction->opcode != OP_LD)
        write_maps_record(survey->writes, issue);
    if ((x->events & EVENT_FAULT) &&
        (!ending->fault.happened || issue->cycle < ending->fault.cycle)) {
        ending->fault.happened = true;
        ending->fault.cycle = issue->cycle;
        ending->fault.pc = issue->pc;
    }
}

// Keeps items 0, 2, 4, ...
static void drop_every_other(GArray *list) {
    for (unsigned i = (list->len - 2) | 1; i < list->len; i -= 2)
        g_array_remove_index(list, i);
}

static void clear_checkpoint(void *checkpoint) {
    snapshot_unref(((Checkpoint *)checkpoint)->snapshot);
}

static void take_checkpoint(Survey *survey) {
    Checkpoint checkpoint = {run_cycle(survey->run), run_save(survey->run, survey->store)};
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&survey->lock);
    g_array_append_val(survey->checkpoints, checkpoint);
    survey->checkpoint_interval = MAX(survey->checkpoint_interval,
                                      snapshot_bytes(checkpoint.snapshot) / STATE_BYTES_PER_STEP);
    if (survey->checkpoints->len > 2 && page_store_bytes(survey->store) > HISTORY_BYTES) {
        drop_every_other(survey->checkpoints);
        survey->checkpoint_interval *= 2;
    }
    survey->next_checkpoint = run_steps(survey->run) + survey->checkpoint_interval;
}

// None follows a fault, which a GPU reports only at the end of its window.
static uint64_t next_sample_cycle(const Survey *survey) {
    if (survey->ending.fault.happened)
        return UINT64_MAX;
    uint64_t last = g_array_index(survey->samples, Sample, survey->samples->len - 1).cycle;
    return round_up(last + 1, survey->sample_interval);
}

static void publish(Survey *survey, RunState state) {
    const RunResult *result = run_result(survey->run);
    Sample sample = {run_cycle(survey->run), run_counters(survey->run)};
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&survey->lock);
    unsigned finished = result->launch_count - (run_grid(survey->run) || state == RUN_FAILED);
    for (GArray *ends = survey->launch_ends; ends->len < finished;) {
        uint64_t end = result->launches[ends->len].counters.count[COUNT_CYCLES] +
                       (ends->len ? g_array_index(ends, uint64_t, ends->len - 1) : 0);
        g_array_append_val(ends, end);
    }
    if (survey->ending.fault.happened)
        survey->horizon = survey->ending.fault.cycle;
    else if (state != RUN_FAILED)
        survey->horizon = sample.cycle;
    if (survey->samples->len == MOST_SAMPLES) {
        drop_every_other(survey->samples);
        survey->sample_interval *= 2;
    }
    if (survey->horizon == sample.cycle &&
        (state == RUN_FINISHED || sample.cycle >= next_sample_cycle(survey)))
        g_array_append_val(survey->samples, sample);
    g_cond_broadcast(&survey->moved);
}

// Checks need a run of their own, since they cannot be taken back to a snapshot.
static void find_defects(Survey *survey) {
    g_autoptr(Diagnostics) said = diagnostics_new();
    g_autoptr(GString) printed = g_string_new(NULL);
    RunOptions options = survey->options;
    options.check = true;
    options.timing = TIMED_OFF;
    g_autoptr(Run) run =
        run_new(run_job(survey->run), run_machine(survey->run), &options, survey->findings);
    if (!run)
        return;
    while (!survey->cancelled && run_advance(run, SLICE_STEPS, said) == RUN_GOING)
        continue;
    run_take_remarks(run, printed, said);
    // The survey's own run will have the same faults and overruns.
    while (said->len) {
        const Diagnostic *first = said->pdata[0];
        if (first->site.known)
            journal_await(survey->journal, first);
        if (first->site.known || first->kind == DIAG_UNWRITTEN || first->kind == DIAG_UNINITIALISED)
            g_ptr_array_add(survey->findings, g_ptr_array_steal_index(said, 0));
        else
            g_ptr_array_remove_index(said, 0);
    }
}

static void *run_ahead(void *data) {
    Survey *survey = data;
    Run *run = survey->run;
    Ending *ending = &survey->ending;
    RunState state = RUN_GOING;
    if (survey->findings)
        find_defects(survey);
    while (state == RUN_GOING && !survey->cancelled) {
        // A GPU reports a fault at the end of its window, and no sample is wanted on the way there.
        bool faulted = ending->fault.happened;
        bool checkpoint = !faulted && run_steps(run) >= survey->next_checkpoint;
        state = checkpoint || faulted ? run_advance(run, 1, ending->diagnostics)
                                      : run_advance_to(run, next_sample_cycle(survey), SLICE_STEPS,
                                                       ending->diagnostics);
        if (checkpoint && state == RUN_GOING)
            take_checkpoint(survey);
        publish(survey, state);
    }
    if (state == RUN_FINISHED && !survey->cancelled)
        outcome_judge(&ending->outcome, NULL, ending->diagnostics);
    if (survey->findings)
        g_ptr_array_extend_and_steal(ending->diagnostics, g_steal_pointer(&survey->findings));
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&survey->lock);
    survey->ended = true;
    g_cond_broadcast(&survey->moved);
    return NULL;
}

Survey *survey_new(const Job *job, const Machine *machine, const RunOptions *options,
                   Diagnostics *diagnostics) {
    RunOptions unchecked = *options;
    unchecked.check = false;
    Run *run = run_new(job, machine, &unchecked, diagnostics);
    if (!run)
        return NULL;
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){
        .run = run,
        .options = unchecked,
        .findings = options->check ? diagnostics_new() : NULL,
        .store = page_store_new(),
        .writes = write_maps_new(run),
        .journal = journal_new(machine->arch),
        .accessed_in = g_new0(const Launch *, job->program->line_count + 1),
        .first_accesses = g_ptr_array_new_with_free_func(g_free),
        .ending = {.outcome = {.run = run}, .diagnostics = diagnostics_new()},
        .copy_in_seconds = run_result(run)->copy_in_seconds,
        .copy_out_seconds = run_result(run)->copy_out_seconds,
        .launch_seconds = machine_launch_seconds(machine, 1),
        .first_launch_extra_seconds =
            machine_launch_seconds(machine, 0) - machine_launch_seconds(machine, 1),
        .cycles_per_second = machine->clock_mhz * 1e6,
        .sample_interval = 1,
        .checkpoint_interval = FEWEST_STEPS_APART,
        .samples = g_array_new(false, true, sizeof(Sample)),
        .checkpoints = g_array_new(false, false, sizeof(Checkpoint)),
        .launch_ends = g_array_new(false, false, sizeof(uint64_t)),
    };
    g_mutex_init(&survey->lock);
    g_cond_init(&survey->moved);
    g_array_set_size(survey->samples, 1);
    g_array_set_clear_func(survey->checkpoints, clear_checkpoint);
    take_checkpoint(survey);
    run_set_observer(
        run, (Observer){.issued = observe, .context = survey, .brief = options->observer.brief});
    survey->thread = g_thread_new("survey", run_ahead, survey);
    return survey;
}

void survey_free(Survey *survey) {
    survey->cancelled = true;
    g_thread_join(survey->thread);
    g_array_unref(survey->samples);
    g_array_unref(survey->checkpoints);
    g_array_unref(survey->launch_ends);
    g_ptr_array_unref(survey->first_accesses);
    g_free(survey->accessed_in);
    g_ptr_array_unref(survey->ending.diagnostics);
    write_maps_free(survey->writes, run_job(survey->run)->program);
    journal_free(survey->journal);
    page_store_free(survey->store);
    run_free(survey->run);
    g_mutex_clear(&survey->lock);
    g_cond_clear(&survey->moved);
    g_free(survey);
}

bool survey_wait(Survey *survey, uint64_t cycle, int64_t deadline_us) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&survey->lock);
    while (!survey->ended && survey->horizon < cycle)
        if (!g_cond_wait_until(&survey->moved, &survey->lock,
                               MIN(deadline_us, g_get_monotonic_time() + G_USEC_PER_SEC)) &&
            g_get_monotonic_time() >= deadline_us)
            return false;
    return true;
}

uint64_t survey_horizon(Survey *survey) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&survey->lock);
    return survey->horizon;
}

const Ending *survey_ending(Survey *survey) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&survey->lock);
    return survey->ended ? &survey->ending : NULL;
}

Journal *survey_journal(const Survey *survey) {
    return survey->journal;
}

GArray *survey_samples(Survey *survey) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&survey->lock);
    return g_array_copy(survey->samples);
}

GArray *survey_launch_ends(Survey *survey) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&survey->lock);
    return g_array_copy(survey->launch_ends);
}

// How many finished launches end before `limit`, when each cycle counts as 1 and each launch as
// `cost`.
static unsigned launches_before(const GArray *ends, double limit, double cost) {
    unsigned low = 0, high = ends->len;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if ((double)g_array_index(ends, uint64_t, middle) + (middle + 1) * cost < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Moment survey_moment(Survey *survey, double seconds) {
    if (seconds < survey->copy_in_seconds)
        return (Moment){.phase = PHASE_COPY_IN, .fraction = seconds / survey->copy_in_seconds};
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&survey->lock);
    // The slack keeps a time that survey_seconds() gave on its own cycle.
    const double slack = 1e-3;
    double cost = survey->launch_seconds * survey->cycles_per_second;
    double extra = survey->first_launch_extra_seconds * survey->cycles_per_second;
    double clock = (seconds - survey->copy_in_seconds) * survey->cycles_per_second - extra;
    unsigned launch = launches_before(survey->launch_ends, clock - slack, cost);
    uint64_t start = launch ? g_array_index(survey->launch_ends, uint64_t, launch - 1) : 0;
    double into = clock - (double)start - launch * cost;
    if (launch == run_job(survey->run)->program->launch_count) {
        double copy = survey->copy_out_seconds * survey->cycles_per_second;
        bool copying = into < copy - slack;
        return (Moment){copying ? PHASE_COPY_OUT : PHASE_DONE, MAX(launch, 1) - 1, start,
                        copying ? into / copy : 1};
    }
    if (into < cost - slack)
        return (Moment){PHASE_LAUNCH, launch, start,
                        launch ? into / cost : (into + extra) / (cost + extra)};
    double cycle = MIN((double)start + floor(into - cost + slack), (double)survey->horizon);
    return (Moment){PHASE_KERNEL, launch, (uint64_t)cycle, 0};
}

double survey_seconds(Survey *survey, uint64_t cycle) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&survey->lock);
    unsigned launches = MIN(launches_before(survey->launch_ends, (double)cycle, 0) + 1,
                            run_job(survey->run)->program->launch_count);
    return survey->copy_in_seconds + launches * survey->launch_seconds +
           (launches ? survey->first_launch_extra_seconds : 0) +
           (double)cycle / survey->cycles_per_second;
}

const WriteMap *survey_writes(const Survey *survey, unsigned array) {
    return &survey->writes[array];
}

Checkpoint survey_checkpoint(Survey *survey, uint64_t cycle) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&survey->lock);
    const Checkpoint *found =
        &g_array_index(survey->checkpoints, Checkpoint, survey->checkpoints->len - 1);
    while (found->cycle > cycle)
        found--;
    return (Checkpoint){found->cycle, snapshot_ref(found->snapshot)};
}

Run *survey_new_run(const Survey *survey) {
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    Run *run =
        run_new(run_job(survey->run), run_machine(survey->run), &survey->options, diagnostics);
    if (!run)
        g_error("out of memory"); // as a failed g_malloc would
    return run;
}

PageStore *survey_store(Survey *survey) {
    return survey->store;
}

GPtrArray *survey_first_accesses(Survey *survey) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&survey->lock);
    GPtrArray *copy = g_ptr_array_new();
    g_ptr_array_extend(copy, survey->first_accesses, NULL, NULL);
    return copy;
}
