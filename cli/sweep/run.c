// Runs a sweep's points. This thread prepares each in turn and keeps all the books; a worker only
// simulates, and fills in its own Sample. So nothing depends on the number of threads.
#include "cli/cuda/commands.h"
#include "cli/sweep/sweep.h"
#include "front/interrupt.h"
#include "front/progress.h"
#include "front/simulate.h"

#include <string.h>

enum { UPDATE_INTERVAL_US = 250000 };

// Runs wait rather than hold more arrays than this at once. A larger one runs alone.
#define MEMORY_BUDGET_BYTES (UINT64_C(1) << 30)

typedef struct {
    Experiment *experiment;
    unsigned users;
} SharedExperiment;

typedef struct {
    SharedExperiment *shared;
    PlannedRun planned;
    RunOptions options;
    uint64_t bytes;
    Sample *sample;
} Task;

typedef struct {
    Sweep *sweep;
    bool wants_json, name_programs, name_machines;
    GThreadPool *pool;
    GAsyncQueue *finished; // of Task
    unsigned threads, running, begun_points;
    uint64_t running_bytes;
    Progress progress;
} Runner;

static void simulate_sample(Sample *sample, Outcome *outcome, bool wants_json) {
    RunState state = simulate_quietly(outcome->run, sample->diagnostics);
    sample->interrupted = state == RUN_GOING;
    if (sample->interrupted)
        return;
    if (state == RUN_FINISHED)
        outcome_judge(outcome, NULL, sample->diagnostics);
    sample->sound = outcome_is_sound(outcome);
    if (sample->recording)
        sample->measured = recording_find(sample->recording, run_job(outcome->run));
    sample->figures = figures_of_run(outcome->run);
    sample->result = *run_result(outcome->run);
    sample->result.launches = NULL;
    sample->result.profile = NULL;
    sample->json = wants_json ? outcome_to_json(outcome) : NULL;
}

static void work(void *data, void *context) {
    Task *task = data;
    const Runner *runner = context;
    const Experiment *experiment = task->shared->experiment;
    Outcome outcome = {.run =
                           run_new(experiment->jobs[task->planned.program], task->planned.machine,
                                   &task->options, task->sample->diagnostics),
                       .bundled = experiment->programs[task->planned.program].bundled};
    if (outcome.run) {
        simulate_sample(task->sample, &outcome, runner->wants_json);
        run_free(outcome.run);
    }
    g_async_queue_push(runner->finished, task);
}

static void release(SharedExperiment *shared) {
    if (--shared->users)
        return;
    experiment_free(shared->experiment);
    g_free(shared);
}

static void show_progress(Runner *runner) {
    if (progress_is_due(&runner->progress))
        progress_show(&runner->progress, "point %u of %u, %u running", runner->begun_points,
                      runner->sweep->grid.point_count, runner->running);
}

static void wait_a_while(Runner *runner) {
    g_autofree Task *task = g_async_queue_timeout_pop(runner->finished, UPDATE_INTERVAL_US);
    show_progress(runner);
    if (!task)
        return;
    runner->running--;
    runner->running_bytes -= task->bytes;
    release(task->shared);
}

// The arrays' first contents, and the machine's copy of them.
static uint64_t bytes_needed(const Program *program) {
    return 2 * program_bytes(program);
}

static void start(Runner *runner, SharedExperiment *shared, PlannedRun planned, Sample *sample) {
    const Experiment *experiment = shared->experiment;
    Task *task = g_new(Task, 1);
    *task = (Task){shared, planned, experiment->run_options,
                   bytes_needed(experiment->programs[planned.program].program), sample};
    // Towards the end, runs share out the threads that have no run left to take.
    unsigned points_left = runner->sweep->grid.point_count - runner->begun_points + 1;
    task->options.threads = MAX(1, runner->threads / (points_left * experiment->run_count));
    while (runner->running == runner->threads ||
           (runner->running && runner->running_bytes + task->bytes > MEMORY_BUDGET_BYTES))
        wait_a_while(runner);
    shared->users++;
    runner->running++;
    runner->running_bytes += task->bytes;
    g_thread_pool_push(runner->pool, task, NULL);
}

// A digest of all that can differ between two runs of a sweep.
static char *identify(const Program *program, const Machine *machine, unsigned warp_size,
                      char **defines) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s\n%s\n%s\n%u", program->file, machine->name, machine->file, warp_size);
    for (unsigned i = 0; i < program->param_count; i++)
        g_string_append_printf(text, " %a", program->params[i].value);
    for (; is_cuda_source(program->file) && defines && *defines; defines++)
        g_string_append_printf(text, "\n%s", *defines);
    machine_write(machine, text);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, (gssize)text->len);
}

static const Recording *find_recording(Sweep *sweep, const Machine *machine) {
    if (!machine_is_preset(machine))
        return NULL;
    if (!g_hash_table_contains(sweep->recordings, machine->name))
        g_hash_table_insert(sweep->recordings, g_strdup(machine->name),
                            recording_for_machine(machine));
    return g_hash_table_lookup(sweep->recordings, machine->name);
}

static Sample *sample_new(const Runner *runner, const char *file, const Machine *machine) {
    Sample *sample = g_new(Sample, 1);
    *sample = (Sample){.program = g_strdup(file),
                       .machine = g_strdup(machine->name),
                       .name = runner->name_programs && runner->name_machines
                                   ? g_strdup_printf("%s on %s", file, machine->name)
                                   : g_strdup(runner->name_programs ? file : machine->name),
                       .arch = machine->arch,
                       .teaching = machine->origin == ORIGIN_TEACHING,
                       .recording = find_recording(runner->sweep, machine),
                       .diagnostics = diagnostics_new()};
    return sample;
}

static void sample_free(void *data) {
    Sample *sample = data;
    g_free(sample->program);
    g_free(sample->machine);
    g_free(sample->name);
    g_ptr_array_unref(sample->diagnostics);
    json_decref(sample->json);
    g_free(sample);
}

static const Sample *find_or_start(Runner *runner, SharedExperiment *shared, PlannedRun planned,
                                   const Options *options) {
    const Program *program = shared->experiment->programs[planned.program].program;
    g_autofree char *key =
        identify(program, planned.machine, shared->experiment->run_options.warp_size,
                 options->values[OPTION_DEFINE]);
    Sample *sample = g_hash_table_lookup(runner->sweep->samples, key);
    if (!sample) {
        sample = sample_new(runner, program->file, planned.machine);
        g_hash_table_insert(runner->sweep->samples, g_steal_pointer(&key), sample);
        start(runner, shared, planned, sample);
    }
    return sample;
}

// The first experiment that is not refused shows what all have in common.
static void learn_shape(Runner *runner, const Experiment *experiment) {
    Sweep *sweep = runner->sweep;
    sweep->sides = experiment->run_count;
    for (unsigned side = 0; side < sweep->sides; side++)
        sweep->archs[side] = experiment->runs[side].machine->arch;
    runner->name_programs =
        experiment->program_count > 1 &&
        strcmp(experiment->programs[0].program->file, experiment->programs[1].program->file) != 0;
    runner->name_machines = sweep->archs[0] != sweep->archs[1];
    for (unsigned i = 0; i < sweep->grid.varied; i++) {
        const Axis *axis = grid_axis(&sweep->grid, i);
        runner->name_machines |= axis->option == OPTION_CPU || axis->option == OPTION_GPU;
    }
    unsigned threads = experiment->run_options.threads;
    runner->threads = threads ? threads : g_get_num_processors();
}

static void begin_point(Runner *runner, const Options *options, GPtrArray *notes) {
    Sweep *sweep = runner->sweep;
    Point *point = &sweep->points[runner->begun_points];
    Options at = grid_options(&sweep->grid, options, runner->begun_points++);
    Reply reply = reply_new();
    Experiment *experiment = experiment_new(sweep->file, &at, &reply);
    point->refusal = g_ptr_array_ref(reply.diagnostics);
    if (experiment && !sweep->sides) {
        learn_shape(runner, experiment);
        for (unsigned i = 0; i < reply.notes->len; i++)
            g_ptr_array_add(notes, g_strdup(reply.notes->pdata[i]));
    }
    reply_clear(&reply);
    if (experiment) {
        SharedExperiment *shared = g_new(SharedExperiment, 1);
        *shared = (SharedExperiment){experiment, 1};
        for (unsigned side = 0; side < sweep->sides; side++)
            point->samples[side] = find_or_start(runner, shared, experiment->runs[side], &at);
        release(shared);
    }
    options_clear(&at);
}

// A whole CUDA program. Its host code may write files, so one point runs at a time.
static void run_cuda_point(Runner *runner, const Options *options) {
    Sweep *sweep = runner->sweep;
    Point *point = &sweep->points[runner->begun_points];
    Options at = grid_options(&sweep->grid, options, runner->begun_points++);
    Experiment shape = {.runs = {{0, &shape.gpu}}, .program_count = 1, .run_count = 1};
    point->refusal = diagnostics_new();
    if (options_suit_files(sweep->file, NULL, &at, point->refusal) &&
        cuda_load_gpu(&at, &shape.gpu, point->refusal) &&
        run_options_read(&at, &shape.run_options, point->refusal)) {
        learn_shape(runner, &shape);
        Sample *sample = sample_new(runner, sweep->file, &shape.gpu);
        point->samples[0] = sample;
        g_hash_table_insert(sweep->samples, g_strdup_printf("%u", runner->begun_points), sample);
        runner->running = 1;
        show_progress(runner);
        sweep_measure_cuda(sample, &at, runner->wants_json);
        runner->running = 0;
    }
    options_clear(&at);
}

void sweep_run(Sweep *sweep, const Options *options, Reply *reply) {
    sweep->points = g_new0(Point, sweep->grid.point_count);
    sweep->samples = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, sample_free);
    sweep->recordings =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)recording_free);
    Runner runner = {.sweep = sweep,
                     .wants_json = reply->json != NULL,
                     .finished = g_async_queue_new(),
                     .progress = progress_begin(true)};
    runner.pool = g_thread_pool_new(work, &runner, -1, false, NULL);
    while (runner.begun_points < sweep->grid.point_count && !interrupt_noted())
        if (cuda_runs_whole(sweep->file, options))
            run_cuda_point(&runner, options);
        else
            begin_point(&runner, options, reply->notes);
    while (runner.running)
        wait_a_while(&runner);
    g_thread_pool_free(runner.pool, false, true);
    g_async_queue_unref(runner.finished);
    progress_erase(&runner.progress);
    sweep_diagnose(sweep, reply->diagnostics);
}

void sweep_clear(Sweep *sweep) {
    for (unsigned i = 0; i < sweep->grid.point_count; i++)
        g_clear_pointer(&sweep->points[i].refusal, g_ptr_array_unref);
    g_free(sweep->points);
    g_hash_table_unref(sweep->samples);
    g_hash_table_unref(sweep->recordings);
}
