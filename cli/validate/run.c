// Workers simulate the cases. A card is timed by this thread alone, and only between batches of
// them, since a busy host would slow its copies.
#include "cli/compile.h"
#include "cli/validate/validate.h"
#include "front/code.h"
#include "front/interrupt.h"
#include "front/progress.h"
#include "front/simulate.h"
#include "sim/analysis/code.h"

#include <unistd.h>

#define MACHINE_BYTES (UINT64_C(64) << 20) // about what a large GPU's state takes on the host
#define MOST_BATCH_BYTES (UINT64_C(16) << 30)

typedef struct {
    const Validation *validation;
    CudaRunner *cuda;
    const Route *route;
    bool live;             // this route's cases go to the card
    GAsyncQueue *finished; // of Case
    unsigned threads, done;
    Progress progress;
} Runner;

static bool simulate_warm(Case *one, const Runner *runner) {
    const Machine *machine = &runner->validation->reference->machine;
    RunOptions options = runner->validation->run_options;
    options.threads = 1;
    if (!code_compile(one->program, runner->route->code, machine, one->diagnostics))
        return false;
    one->run = run_new(one->job, machine, &options, one->diagnostics);
    if (!one->run || simulate_quietly(one->run, one->diagnostics) != RUN_FINISHED ||
        !run_restart_warm(one->run, one->diagnostics) ||
        simulate_quietly(one->run, one->diagnostics) != RUN_FINISHED)
        return false;
    g_autoptr(GPtrArray) fallbacks = code_fallbacks(one->run);
    one->fallback =
        fallbacks->len ? g_strdup(((const Kernel *)fallbacks->pdata[0])->fallback) : NULL;
    one->timed.simulated = simulated_interval_seconds(run_result(one->run));
    one->timed.estimated = run_result(one->run)->estimated;
    return true;
}

static void against_recording(Case *one, const Runner *runner) {
    const Measurement *measurement =
        recording_find(runner->validation->reference->recording, one->job);
    one->unrecorded = !measurement;
    if (measurement && simulate_warm(one, runner))
        one->reading = reading_from_measurement(measurement, one->run);
}

static void simulate_assembly(Case *one, const Runner *runner) {
    one->job = job_new(one->program, DEFAULT_SEED, one->diagnostics);
    if (one->job && !runner->live)
        against_recording(one, runner);
    if (!one->job || !runner->live || !simulate_warm(one, runner))
        case_release_memory(one);
}

static const CaseMeasurement *find_case(const Case *one, const Runner *runner) {
    return recording_find_case(runner->validation->reference->recording, one->cuda,
                               one->timed.program);
}

static void simulate_cuda(Case *one, const Runner *runner) {
    one->unrecorded = !runner->live && !find_case(one, runner);
    if (!one->unrecorded)
        cuda_runner_simulate(runner->cuda, one, runner->route->code,
                             MAX(runner->threads / runner->route->cases->len, 1));
}

static void work(void *data, void *context) {
    Case *one = data;
    const Runner *runner = context;
    if (!interrupt_noted())
        (one->cuda ? simulate_cuda : simulate_assembly)(one, runner);
    g_async_queue_push(runner->finished, one);
}

static void show_progress(Runner *runner, const char *doing, unsigned done) {
    progress_show(&runner->progress, "%s: %s %u of %u cases", code_title(runner->route->code),
                  doing, runner->done + done, runner->route->cases->len);
}

static void simulate_batch(Runner *runner, Case **batch, unsigned count) {
    GThreadPool *pool = g_thread_pool_new(work, runner, (int)runner->threads, false, NULL);
    for (unsigned i = 0; i < count; i++)
        g_thread_pool_push(pool, batch[i], NULL);
    for (unsigned i = 0; i < count; i++) {
        g_async_queue_pop(runner->finished);
        show_progress(runner, "simulated", i + 1);
    }
    g_thread_pool_free(pool, false, true);
}

// False if the card failed, after which it would only fail again.
static bool measure_batch(Runner *runner, Case **batch, unsigned count, Reply *reply) {
    for (unsigned i = 0; i < count && !interrupt_noted(); i++) {
        Case *one = batch[i];
        if (one->cuda && !cuda_runner_measure(runner->cuda, one, reply))
            return false;
        if (one->run &&
            !(one->reading = reference_measure(runner->validation->reference, one->run, reply)))
            return false;
        case_release_memory(one);
        show_progress(runner, "measured", i + 1);
    }
    return true;
}

// How many of these cases can wait for the card together, in a quarter of the host's memory.
static unsigned batch_length(Case *const *cases, unsigned count) {
    uint64_t host = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE), bytes = 0;
    for (unsigned i = 0; i < count; i++) {
        bytes += cases[i]->cuda ? 0 : MACHINE_BYTES + 2 * program_bytes(cases[i]->program);
        if (i && bytes > MIN(host / 4, MOST_BATCH_BYTES))
            return i;
    }
    return count;
}

// Each program's largest case comes first, so that no long one is left to run alone at the end.
static GPtrArray *largest_first(const GPtrArray *cases) {
    GPtrArray *order = g_ptr_array_new();
    for (unsigned round = 0; order->len < cases->len; round++) {
        unsigned larger = 0;
        for (unsigned i = cases->len; i-- > 0;) {
            const Case *one = cases->pdata[i], *next = cases->pdata[MIN(i + 1, cases->len - 1)];
            larger = next != one && next->timed.program == one->timed.program ? larger + 1 : 0;
            if (larger == round)
                g_ptr_array_add(order, cases->pdata[i]);
        }
    }
    return order;
}

static void judge_assembly(Case *one, const Runner *runner, Diagnostics *diagnostics) {
    uint64_t l2_bytes = (uint64_t)runner->validation->reference->recording->card.l2_bytes;
    reading_diagnose(one->reading, diagnostics);
    one->matches = reading_matches(one->reading);
    one->timed.measured = one->reading->measurement->interval.median;
    one->timed.beyond_l2 = program_bytes(one->program) > l2_bytes;
}

static void judge_cuda(Case *one, Diagnostics *diagnostics) {
    const CaseOutput *card = &one->measurement->output;
    one->matches = case_outputs_match(&one->output, card);
    one->timed.measured = card->seconds;
    if (!one->matches)
        diagnostics_add(diagnostics, DIAG_MISMATCH, NULL, NOWHERE,
                        "the output of %s sums to %.9g on the card, and to %.9g on the simulator",
                        one->timed.program, card->sum, one->output.sum);
}

static void gather(const Runner *runner, Diagnostics *diagnostics) {
    for (unsigned i = 0; i < runner->route->cases->len; i++) {
        Case *one = runner->route->cases->pdata[i];
        while (one->diagnostics->len && diagnostics_status(one->diagnostics) != STATUS_INTERRUPTED)
            g_ptr_array_add(diagnostics, g_ptr_array_steal_index(one->diagnostics, 0));
        one->measurement = one->simulated ? find_case(one, runner) : NULL;
        one->compared = one->reading || one->measurement;
        one->timed.fell_back = one->fallback != NULL;
        if (one->reading)
            judge_assembly(one, runner, diagnostics);
        else if (one->measurement)
            judge_cuda(one, diagnostics);
    }
}

static void run_route(Runner *runner, Reply *reply) {
    g_autoptr(GPtrArray) order = largest_first(runner->route->cases);
    runner->done = 0;
    runner->progress = progress_begin(true);
    for (bool going = true; going && runner->done < order->len && !interrupt_noted();) {
        Case **batch = (Case **)order->pdata + runner->done;
        unsigned left = order->len - runner->done;
        unsigned count = runner->live ? batch_length(batch, left) : left;
        simulate_batch(runner, batch, count);
        going = !runner->live || measure_batch(runner, batch, count, reply);
        runner->done += count;
    }
    progress_erase(&runner->progress);
    gather(runner, reply->diagnostics);
}

void validation_run(Validation *validation, Reply *reply) {
    interrupt_set_mode(INTERRUPT_DEFERRED);
    g_autoptr(CudaRunner) cuda = cuda_runner_new(validation, reply);
    if (reply->diagnostics->len)
        return;
    unsigned threads = validation->run_options.threads;
    Runner runner = {validation, cuda, validation->routes, .finished = g_async_queue_new(),
                     .threads = threads ? threads : g_get_num_processors()};
    for (unsigned i = 0; i < validation->route_count; i++) {
        runner.route = &validation->routes[i];
        runner.live = validation->reference->card && i == 0;
        run_route(&runner, reply);
        if (interrupt_noted())
            validation->route_count = i + 1;
    }
    g_async_queue_unref(runner.finished);
    if (!interrupt_noted())
        return;
    g_autoptr(GArray) timed = route_timed(runner.route, SET_COUNT, OF_BOTH);
    diagnostics_add(reply->diagnostics, DIAG_INTERRUPTED, NULL, NOWHERE,
                    "interrupted after %u of %u cases", timed->len, runner.route->cases->len);
}
