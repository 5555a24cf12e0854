// gpusim run
#include "cli/command.h"
#include "cli/cuda/commands.h"
#include "cli/experiment.h"
#include "cli/head_start.h"
#include "cli/outputs.h"
#include "front/interrupt.h"
#include "front/results.h"
#include "front/simulate.h"

#include <string.h>

static gboolean same_diagnostic(const void *first, const void *second) {
    const Diagnostic *a = first, *b = second;
    return a->kind == b->kind && g_strcmp0(a->file, b->file) == 0 &&
           a->place.line == b->place.line && strcmp(a->message, b->message) == 0;
}

static void name_machine(Diagnostic *diagnostic, const Machine *machine) {
    if (strstr(diagnostic->message, machine->name))
        return;
    g_autofree char *message = diagnostic->message;
    diagnostic->message = g_strdup_printf("%s (on %s)", message, machine->name);
}

// What both runs said is kept once. What only one of two machines said gets that machine's name.
static void merge_diagnostics(const Experiment *experiment, Diagnostics *said[MAX_OUTCOMES],
                              Diagnostics *all) {
    bool two_machines = experiment->run_count > experiment->program_count;
    for (unsigned i = 0; i < said[0]->len; i++) {
        unsigned twin;
        if (g_ptr_array_find_with_equal_func(said[1], said[0]->pdata[i], same_diagnostic, &twin))
            g_ptr_array_remove_index(said[1], twin);
        else if (two_machines)
            name_machine(said[0]->pdata[i], experiment->runs[0].machine);
    }
    for (unsigned i = 0; two_machines && i < said[1]->len; i++)
        name_machine(said[1]->pdata[i], experiment->runs[1].machine);
    for (unsigned run = 0; run < MAX_OUTCOMES; run++)
        g_ptr_array_extend_and_steal(all, said[run]);
}

static Outcome begin_outcome(const Experiment *experiment, unsigned index, Watch *watch,
                             Diagnostics *diagnostics) {
    PlannedRun planned = experiment->runs[index];
    RunOptions options = experiment->run_options;
    options.observer = watch_begin_run(watch, index);
    return (Outcome){
        .run = run_new(experiment->jobs[planned.program], planned.machine, &options, diagnostics),
        .bundled = experiment->programs[planned.program].bundled};
}

// A CPU model keeps one host thread busy, so a second run goes on beside it, unless it is watched.
static bool runs_overlap(const Experiment *experiment, const Options *options) {
    return experiment->run_count == MAX_OUTCOMES && experiment->runs[0].machine->arch == ARCH_CPU &&
           experiment->run_options.threads != 1 && !(options->given & WATCH_OPTIONS);
}

static void simulate_all(const Experiment *experiment, bool overlap, Watch *watch, Results *results,
                         Diagnostics *diagnostics) {
    Diagnostics *said[MAX_OUTCOMES] = {diagnostics_new(), diagnostics_new()};
    Outcome *outcomes = results->outcomes;
    g_assert(experiment->run_count <= MAX_OUTCOMES);
    for (unsigned i = 0; i < experiment->run_count && !interrupt_noted() && !watch_is_broken(watch);
         i++) {
        if (i == 0 || !overlap)
            outcomes[i] = begin_outcome(experiment, i, watch, said[i]);
        if (i == 0 && overlap && outcomes[0].run)
            outcomes[1] = begin_outcome(experiment, 1, watch, said[1]);
        HeadStart *next =
            i == 0 && outcomes[1].run ? head_start_begin(outcomes[1].run, said[1]) : NULL;
        if (outcomes[i].run)
            simulate(&outcomes[i], i ? &outcomes[0] : NULL, watch, said[i]);
        head_start_end(next);
        results->charts[i] = watch_end_run(watch);
        if (!outcomes[i].run)
            break;
        results->count++;
    }
    merge_diagnostics(experiment, said, diagnostics);
}

static void run_jobs(const char *file, const Options *options, Reply *reply) {
    g_autoptr(Experiment) experiment = experiment_new(file, options, reply);
    Watch *watch = experiment ? experiment_watch(experiment, options, reply) : NULL;
    if (!watch)
        return;
    Results results = {0};
    simulate_all(experiment, runs_overlap(experiment, options), watch, &results,
                 reply->diagnostics);
    bool traced = watch_finish(watch, reply);
    if (reply->json || (results.count && traced))
        results_reply(&results, options->given & TAKES(PROFILE), reply);
    if (traced)
        outputs_write(experiment, results.outcomes, results.count, reply);
    for (unsigned i = 0; i < MAX_OUTCOMES; i++) {
        run_free(results.outcomes[i].run);
        g_free(results.charts[i]);
    }
}

static void perform(const char *file, const Options *options, Reply *reply) {
    (cuda_runs_whole(file, options) ? cuda_run : run_jobs)(file, options, reply);
}

const Command run_command = {
    .name = "run",
    .argument = "FILE",
    .summary = "simulate a program, and report where its cycles went",
    .details = "Simulates a program, checks its answer, and reports where its cycles went.\n"
               "FILE is a .s file, a .cu file, or the name of a bundled program. A CUDA\n"
               "program gets the arguments after --, and runs on the GPU, by default an h100.\n",
    .examples = "  gpusim run matadd.s                             a CPU against a GPU\n"
                "  gpusim run matmul.s --gpu h100 -D N=256         another GPU, another size\n"
                "  gpusim run reduce.s --arch gpu --set gpu.sms=8  twice as many SMs\n"
                "  gpusim run matmul.s --vs matmul_tiled.s         two programs on one GPU\n"
                "  gpusim run matadd_loop.s --vs matadd.s --arch both\n"
                "                                                  a loop against a kernel\n"
                "  gpusim run strided.s --arch gpu --profile       which lines take the time\n"
                "  gpusim run chain.s --arch cpu --pipeline        the textbook chart\n"
                "  gpusim run homework.cu -- 512 < input.txt       a CUDA program\n"
                "  gpusim run homework.cu --kernel add --arch both one launch, against a CPU\n",
    .options = EXPERIMENT_OPTIONS | TAKES(OUT) | TAKES(PROFILE) | WATCH_OPTIONS,
    .perform = perform,
};
