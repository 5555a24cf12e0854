// The CUDA cases. Each is a process of its own, of a build for the simulator or for the card.
#include "cli/cuda/commands.h"
#include "cli/validate/validate.h"

#include <string.h>

#define REPETITIONS 41

struct CudaRunner {
    const Validation *validation;
    GHashTable *hosts, *card_hosts; // by CaseProgram
    GHashTable *profiles;           // likewise: what ncu printed
};

static bool can_compare(const Reference *reference, const Case *one) {
    return one->cuda && (reference->card ||
                         recording_find_case(reference->recording, one->cuda, one->timed.program));
}

static bool build(GHashTable *hosts, const Validation *validation, const CaseProgram *program,
                  bool for_card, Diagnostics *diagnostics) {
    if (g_hash_table_contains(hosts, program))
        return true;
    const Reference *reference = validation->reference;
    g_autoptr(Host) host =
        host_of_bundled(program->source, validation->options, for_card, diagnostics);
    if (!host)
        return false;
    host_suit_card(host, &reference->recording->card);
    strings_add(host->flags->lists[LIST_HOST], "-O2", NULL);
    if (!host_link(host) || !(for_card || host_use_machine(host, &reference->machine)))
        return false;
    return g_hash_table_insert(hosts, (void *)program, g_steal_pointer(&host));
}

CudaRunner *cuda_runner_new(const Validation *validation, Reply *reply) {
    CudaRunner *runner = g_new(CudaRunner, 1);
    *runner =
        (CudaRunner){validation, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)host_free),
                     g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)host_free),
                     g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    const GPtrArray *cases = validation->routes[0].cases;
    g_autoptr(Diagnostics) trouble = diagnostics_new();
    bool has_others = false;
    for (unsigned i = 0; i < cases->len; i++) {
        const Case *one = cases->pdata[i];
        has_others |= !one->cuda;
        if (!trouble->len && can_compare(validation->reference, one) &&
            (!validation->reference->card ||
             build(runner->card_hosts, validation, one->cuda, true, trouble)))
            build(runner->hosts, validation, one->cuda, false, trouble);
    }
    if (has_others && diagnostics_status(trouble) == STATUS_MISSING)
        reply_note(reply, "the CUDA cases are left out: %s",
                   ((const Diagnostic *)trouble->pdata[0])->message);
    else
        g_ptr_array_extend_and_steal(reply->diagnostics, g_steal_pointer(&trouble));
    return runner;
}

void cuda_runner_free(CudaRunner *runner) {
    g_hash_table_unref(runner->hosts);
    g_hash_table_unref(runner->card_hosts);
    g_hash_table_unref(runner->profiles);
    g_free(runner);
}

// The same program with its own options and temporary files, for one case on one thread.
typedef struct {
    Host host;
    Build build;
    Options options;
    char *arguments[2], *threads[2];
} Errand;

static bool errand_begin(Errand *errand, const Host *host, const Case *one,
                         Diagnostics *diagnostics) {
    *errand = (Errand){*host, *host->build, *host->options,
                       .arguments = {strchr(one->timed.program, '/') + 1}};
    errand->host.build = &errand->build;
    errand->host.options = &errand->options;
    errand->options.arguments = errand->arguments;
    errand->options.given &= TAKES(TIMING);
    errand->build.workspace = workspace_new(diagnostics);
    return errand->build.workspace != NULL;
}

static bool read_output(const Case *one, const GString *out, CaseOutput *output,
                        Diagnostics *diagnostics) {
    if (case_output_read(out->str, output) && output->seconds > 0)
        return true;
    diagnostics_add(diagnostics, DIAG_FAULT, NULL, NOWHERE, "%s gave no time and sum: %s",
                    one->timed.program, g_strchomp(out->str));
    return false;
}

static void read_run(const json_t *run, Case *one) {
    const json_t *launches = json_object_get(run, "launches");
    const json_t *last = json_array_get(launches, json_array_size(launches) - 1);
    const json_t *fallback = json_array_get(json_object_get(run, "fallbacks"), 0);
    one->counters = counters_from_json(last);
    one->timed.simulated = one->output.seconds;
    one->timed.estimated = json_is_true(json_object_get(last, "estimated"));
    one->fallback = g_strdup(json_string_value(json_object_get(fallback, "reason")));
}

void cuda_runner_simulate(const CudaRunner *runner, Case *one, Code code, unsigned threads) {
    const Host *host = g_hash_table_lookup(runner->hosts, one->cuda);
    Errand errand;
    if (!host || !errand_begin(&errand, host, one, one->diagnostics))
        return;
    Words count = words("%u", threads);
    errand.threads[0] = count.text;
    errand.options.values[OPTION_THREADS] = errand.threads;
    errand.options.given |= TAKES(THREADS);
    errand.host.code = code_name(code == CODE_SASS ? CODE_SASS : CODE_PTX);
    errand.host.variable = "REPS=0";
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(json_t) run = cuda_measure(&errand.host, out, one->diagnostics);
    one->simulated =
        !one->diagnostics->len && read_output(one, out, &one->output, one->diagnostics);
    if (one->simulated)
        read_run(run, one);
    workspace_free(errand.build.workspace);
}

// Nsight Compute is slow to start, so it runs all of a program's cases at once. It leaves the
// clocks and caches as the timed runs have them.
static char *profile(Errand *errand, Reply *reply) {
    g_autoptr(GString) metrics = g_string_new(NULL), out = g_string_new(NULL);
    for (unsigned i = 0; i < CARD_COUNTER_COUNT; i++)
        for (unsigned m = 0; m < 2 && card_counters[i].metrics[m]; m++)
            g_string_append_printf(metrics, "%s%s",
                                   metrics->len ? "," : "--metrics=", card_counters[i].metrics[m]);
    const char *const command[] = {
        "ncu",        "--clock-control=none", "--cache-control=none", "--csv",
        "--page=raw", "--print-units=base",   metrics->str,           NULL};
    errand->arguments[0] = NULL;
    errand->host.variable = "REPS=0";
    HostRun run = {.profiler = command, .out = out, .variables = {"LC_ALL=C"}};
    return host_run(&errand->host, &run, reply) ? g_strdup(out->str) : NULL;
}

// Each case is two launches, of which the second counts.
static bool read_counters(CudaRunner *runner, Errand *errand, const Case *one,
                          CaseMeasurement *measurement, Reply *reply) {
    char *printed = g_hash_table_lookup(runner->profiles, one->cuda);
    if (!printed && !(printed = profile(errand, reply)))
        return false;
    if (!g_hash_table_contains(runner->profiles, one->cuda))
        g_hash_table_insert(runner->profiles, (void *)one->cuda, printed);
    unsigned place = 0;
    while (strcmp(one->cuda->cases[place], one->timed.program) != 0)
        place++;
    measurement->profiled = case_counts_read(printed, 2 * g_strv_length(one->cuda->cases),
                                             2 * place + 1, measurement->counts);
    const char *error = strstr(printed, "==ERROR==");
    if (!measurement->profiled)
        diagnostics_add(reply->diagnostics, DIAG_MISSING, NULL, NOWHERE,
                        "ncu gave no counters for %s%s%.*s", one->timed.program, error ? ": " : "",
                        error ? (int)strcspn(error, "\n") : 0,
                        printed + (error ? error - printed : 0));
    return measurement->profiled;
}

bool cuda_runner_measure(CudaRunner *runner, const Case *one, Reply *reply) {
    const Host *host = g_hash_table_lookup(runner->card_hosts, one->cuda);
    const Reference *reference = runner->validation->reference;
    Errand errand;
    if (!host || !errand_begin(&errand, host, one, reply->diagnostics))
        return !host;
    errand.host.variable = "REPS=" G_STRINGIFY(REPETITIONS);
    g_autoptr(GString) out = g_string_new(NULL), err = g_string_new(NULL);
    HostRun run = {.out = out, .err = err};
    CaseOutput output;
    bool measured = host_run(&errand.host, &run, reply) &&
                    read_output(one, run.status ? err : out, &output, reply->diagnostics);
    if (measured) {
        CaseMeasurement *measurement = case_measurement_of(reference->card, one->cuda,
                                                           one->timed.program, output, REPETITIONS);
        if (runner->validation->options->given & TAKES(COUNTERS))
            measured = read_counters(runner, &errand, one, measurement, reply);
        recording_add_case(reference->recording, measurement);
    }
    workspace_free(errand.build.workspace);
    return measured;
}
