// gpusim compare, for a CUDA program: one build runs on the simulator, and another on the card.
#include "cli/cuda/commands.h"
#include "cli/cuda/output_match.h"
#include "cli/reference.h"
#include "front/cuda/signature.h"
#include "front/interrupt.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CARD_RUNS = 3 };

typedef struct {
    GString *out;
    GArray *seconds; // of each launch
} CardRun;

typedef struct {
    const char *kernel;
    unsigned launches;
    double simulated, measured; // seconds
    bool estimated;
} Row;

static bool run_on_card(Host *host, CardRun *result, Reply *reply) {
    const char *file = workspace_path(host->build->workspace, "times");
    g_autofree char *variable = g_strconcat("GPUSIM_LAUNCH_TIMES=", file, NULL);
    g_autoptr(GString) err = g_string_new(NULL), times = g_string_new(NULL);
    HostRun run = {
        .input = INPUT_REPLAYED, .out = result->out, .err = err, .variables = {variable}};
    if (!host_run(host, &run, reply))
        return false;
    if (run.status) {
        fputs(err->str, stderr);
        diagnostics_add(reply->diagnostics, DIAG_MISMATCH, host->name, NOWHERE,
                        "on the card the program ended with %s %d, but not on the simulator",
                        run.status < 0 ? "signal" : "status", abs(run.status));
        return false;
    }
    append_file(file, times);
    for (char *at = times->str, *end; *at; at = end + (*end != '\0')) {
        double seconds = g_ascii_strtod(at, &end) * 1e-9;
        g_array_append_val(result->seconds, seconds);
    }
    return true;
}

static double median_seconds(const CardRun runs[CARD_RUNS], unsigned launch) {
    double a = g_array_index(runs[0].seconds, double, launch);
    double b = g_array_index(runs[1].seconds, double, launch);
    return fmax(fmin(a, b), fmin(fmax(a, b), g_array_index(runs[2].seconds, double, launch)));
}

// A row for each kernel, and a last one for all. NULL if the runs' launches cannot be paired.
static GArray *make_rows(const json_t *launches, const CardRun runs[CARD_RUNS],
                         const Machine *machine, const Options *options) {
    const char *wanted = option_text(options, OPTION_KERNEL, NULL);
    for (unsigned i = 0; i < CARD_RUNS; i++)
        if (runs[i].seconds->len != json_array_size(launches))
            return NULL;
    GArray *rows = g_array_new(false, true, sizeof(Row));
    Row all = {.kernel = "All"};
    uint64_t picked = 0, seen = 0;
    option_number(options, OPTION_LAUNCH, 1, UINT32_MAX, &picked, NULL); // known to be valid
    for (unsigned i = 0; i < json_array_size(launches); i++) {
        const json_t *launch = json_array_get(launches, i);
        const char *kernel = json_string_value(json_object_get(launch, "kernel"));
        if (wanted && !signature_answers_to(kernel, wanted))
            continue;
        if (picked && ++seen != picked)
            continue;
        unsigned row = 0;
        while (row < rows->len && strcmp(g_array_index(rows, Row, row).kernel, kernel) != 0)
            row++;
        if (row == rows->len)
            g_array_append_val(rows, ((Row){.kernel = kernel}));
        Row *sums[] = {&g_array_index(rows, Row, row), &all};
        for (size_t s = 0; s < G_N_ELEMENTS(sums); s++) {
            sums[s]->launches++;
            sums[s]->simulated += json_number_value(json_object_get(launch, "kernel_seconds")) +
                                  machine_launch_seconds(machine, 0); // the card queues none
            sums[s]->measured += median_seconds(runs, i);
            sums[s]->estimated |= json_is_true(json_object_get(launch, "estimated"));
        }
    }
    return all.launches ? g_array_append_val(rows, all) : rows;
}

static void write_rows(const GArray *rows, GString *out) {
    int width = (int)strlen("Kernel");
    for (unsigned i = 0; i < rows->len; i++)
        width = MAX(width, (int)strlen(g_array_index(rows, Row, i).kernel));
    g_string_append_printf(out, "%-*s%10s%12s%12s%8s\n", width, "Kernel", "Launches", "Simulated",
                           "Measured", "Error");
    for (unsigned i = 0; i < (rows->len == 2 ? 1 : rows->len); i++) {
        const Row *row = &g_array_index(rows, Row, i);
        g_string_append_printf(out, "%-*s%10s%12s%12s%8s\n", width, row->kernel,
                               words_count(row->launches).text,
                               words_estimate(row->estimated, words_seconds(row->simulated)).text,
                               words_seconds(row->measured).text,
                               words_error(row->simulated / row->measured - 1).text);
    }
    g_string_append_printf(out,
                           "\nEach time is of kernel and launch; the card's is the median of %d "
                           "runs.\n",
                           CARD_RUNS);
}

static void write_match(const OutputMatch *match, GString *out) {
    if (!match->matches) {
        g_string_append_printf(out,
                               "The output does NOT match, from line %u:\n  Simulated: %s\n"
                               "  Measured:  %s\n",
                               match->line, match->simulated ? match->simulated : "(no more lines)",
                               match->measured ? match->measured : "(no more lines)");
        return;
    }
    g_string_append_printf(out, "The output matches: %s%s", words_plural(match->lines, "line").text,
                           match->reordered ? ", in another order" : "");
    if (match->rounded)
        g_string_append_printf(out, ", %u of them to one part in 100,000", match->rounded);
    if (match->timings)
        g_string_append_printf(
            out, ", but for the numbers in %u with times or that the card varies", match->timings);
    g_string_append(out, ".\n");
}

static json_t *row_to_json(const Row *row) {
    return json_pack("{so si sf sf sf}", "kernel", text_to_json(row->kernel), "launches",
                     row->launches, "simulated_seconds", row->simulated, "measured_seconds",
                     row->measured, "error", row->simulated / row->measured - 1);
}

static void put_rows(const GArray *rows, json_t *object) {
    json_t *kernels = json_array();
    for (unsigned i = 0; i + 1 < rows->len; i++)
        json_array_append_new(kernels, row_to_json(&g_array_index(rows, Row, i)));
    json_object_update_new(object, row_to_json(&g_array_index(rows, Row, rows->len - 1)));
    json_object_del(object, "kernel");
    json_object_set_new(object, "kernels", kernels);
}

static void note_fallbacks(const json_t *fallbacks, Reply *reply) {
    for (size_t i = 0; i < json_array_size(fallbacks); i++) {
        const json_t *fallback = json_array_get(fallbacks, i);
        reply_note(reply, "%s ran from PTX, since %s",
                   json_string_value(json_object_get(fallback, "kernel")),
                   json_string_value(json_object_get(fallback, "reason")));
    }
}

static void report(const Host *host, const Reference *reference, const json_t *run,
                   const GString *out, const CardRun runs[CARD_RUNS], Reply *reply) {
    const json_t *launches = json_object_get(run, "launches");
    g_autoptr(GArray) rows = make_rows(launches, runs, &reference->machine, host->options);
    OutputMatch match = output_match(out->str, runs[0].out->str, runs[1].out->str);
    const char *card = card_properties(reference->card)->name;
    if (reply->json) {
        json_object_update_new(reply->json,
                               json_pack("{s{so} so so sb}", "card", "name", text_to_json(card),
                                         "stdout", text_to_json(out->str), "measured_stdout",
                                         text_to_json(runs[0].out->str), "matches", match.matches));
        if (rows && rows->len)
            put_rows(rows, reply->json);
    } else {
        g_string_printf(
            reply->text,
            "%s%s\nSimulated: %s, built by %s, code %s\nMeasured:  %s, built by nvcc\n\n",
            host->name, host->bundled ? " (bundled)" : "", reference->machine.name,
            toolchain_name(host->build->tools), json_string_value(json_object_get(run, "code")),
            card);
        if (rows && rows->len)
            write_rows(rows, reply->text);
        write_match(&match, reply->text);
    }
    note_fallbacks(json_object_get(run, "fallbacks"), reply);
    if (!rows)
        reply_note(reply,
                   "no times are compared, since the simulator ran %zu launches, and the card "
                   "%u, %u and %u",
                   json_array_size(launches), runs[0].seconds->len, runs[1].seconds->len,
                   runs[2].seconds->len);
    else if (!rows->len && host->options->given & PICK_OPTIONS)
        refuse_usage(reply->diagnostics,
                     "%s made no such launch; leave out --kernel and --launch to "
                     "see them all",
                     host->name);
    if (!match.matches)
        diagnostics_add(reply->diagnostics, DIAG_MISMATCH, host->name, NOWHERE,
                        "line %u of its output on the card is not the simulator's", match.line);
    output_match_clear(&match);
}

static json_t *simulate(Host *host, const Machine *machine, GString *out, Reply *reply) {
    json_t *run =
        host_use_machine(host, machine) ? cuda_measure(host, out, reply->diagnostics) : NULL;
    if (reply->json && run)
        json_array_append(json_object_get(reply->json, "runs"), run);
    return run;
}

static void compare(Host *host, Host *on_card, const Reference *reference, Reply *reply) {
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(json_t) run = simulate(host, &reference->machine, out, reply);
    if (reply->diagnostics->len) {
        reply_note(reply, "it was not sent to the card, since it failed on the simulator");
        return;
    }
    CardRun runs[CARD_RUNS];
    bool ran = true;
    for (unsigned i = 0; i < CARD_RUNS; i++) {
        runs[i] = (CardRun){g_string_new(NULL), g_array_new(false, false, sizeof(double))};
        ran = ran && run_on_card(on_card, &runs[i], reply);
    }
    if (ran)
        report(host, reference, run, out, runs, reply);
    for (unsigned i = 0; i < CARD_RUNS; i++) {
        g_string_free(runs[i].out, true);
        g_array_unref(runs[i].seconds);
    }
}

static Host *build_for(const char *file, const Options *options, const Card *card, bool for_card,
                       Diagnostics *diagnostics) {
    g_autoptr(Host) host = host_new(file, options, for_card, diagnostics);
    if (host)
        host_suit_card(host, card_properties(card));
    return host && host_link(host) ? g_steal_pointer(&host) : NULL;
}

void cuda_compare(const char *file, const Options *options, Reply *reply) {
    Diagnostics *diagnostics = reply->diagnostics;
    uint64_t launch;
    if (!option_number(options, OPTION_LAUNCH, 1, UINT32_MAX, &launch, diagnostics))
        return;
    if (!card_present()) {
        diagnostics_add(diagnostics, DIAG_MISSING, NULL, NOWHERE,
                        "comparing a CUDA program needs a real GPU, and there is none here; "
                        "recordings are of .s programs");
        return;
    }
    g_autoptr(Reference) reference = reference_open(options, reply);
    if (!reference)
        return;
    interrupt_set_mode(INTERRUPT_DEFERRED);
    g_autoptr(Host) host = build_for(file, options, reference->card, false, diagnostics);
    g_autoptr(Host) on_card =
        host ? build_for(file, options, reference->card, true, diagnostics) : NULL;
    if (on_card)
        compare(host, on_card, reference, reply);
}
