// gpusim compare
#include "cli/command.h"
#include "cli/cuda/commands.h"
#include "cli/experiment.h"
#include "cli/reference.h"
#include "front/simulate.h"
#include "sim/analysis/code.h"

#include <string.h>

enum { MOST_SIZES_LISTED = 24 };

static void write_row(const char *label, Words simulated, Words measured, Words error, Words spread,
                      GString *out) {
    g_autofree char *row = g_strdup_printf("%-19s%11s%11s%8s   %s", label, simulated.text,
                                           measured.text, error.text, spread.text);
    g_string_append_printf(out, "%s\n", g_strchomp(row));
}

// A time that was worked out from others has no quartiles.
static Words spread_of(CardTime time) {
    return time.high > 0
               ? words("%s to %s", words_seconds(time.low).text, words_seconds(time.high).text)
               : (Words){0};
}

static void write_time(const char *label, double simulated, bool estimated, CardTime measured,
                       GString *out) {
    write_row(label, words_estimate(estimated, words_seconds(simulated)),
              words_seconds(measured.median),
              measured.median > 0 ? words_error(simulated / measured.median - 1) : words("-"),
              spread_of(measured), out);
}

static void write_times(const RunResult *result, const Reading *reading, GString *out) {
    const Measurement *card = reading->measurement;
    write_row("", words("Simulated"), words("Measured"), words("Error"),
              words("Middle half of %u runs", card->repetitions), out);
    write_time("Kernel and launch", simulated_interval_seconds(result), result->estimated,
               card->interval, out);
    write_time("  Kernel", result->kernel_seconds, result->estimated,
               (CardTime){.median = measurement_kernel_seconds(card)}, out);
    write_time("  Launch", result->launch_seconds, false, card->launch, out);
    if (result->copy_in_bytes)
        write_time("Copies in", result->copy_in_seconds, false, card->copy_in, out);
    if (result->copy_out_bytes)
        write_time("Copies out", result->copy_out_seconds, false, card->copy_out, out);
    write_time("Total", result->total_seconds, result->estimated,
               (CardTime){.median = measurement_total_seconds(card)}, out);
    if (reading->twin)
        write_row("CUDA twin", words("-"), words_seconds(card->twin.interval.median), (Words){0},
                  spread_of(card->twin.interval), out);
}

static void write_outputs(const Reading *reading, GString *out) {
    for (unsigned i = 0; i < reading->outputs->len; i++) {
        const OutputCheck *check = &g_array_index(reading->outputs, OutputCheck, i);
        g_string_append_printf(out, "%s %s: %s.\n", check->array,
                               check->matches ? "matches" : "does NOT match", check->how);
    }
    if (reading->twin)
        g_string_append_printf(out,
                               "The twin's time is of kernel and launch, and its outputs %s.\n"
                               "To read it: gpusim show %s.cu\n",
                               reading->measurement->twin.matches ? "match" : "do NOT match",
                               reading->twin);
}

static const char *verdict(const Reading *reading) {
    if (!reading->outputs->len)
        return "there are no outputs";
    return reading_matches(reading) ? "the outputs match" : "the outputs do NOT match";
}

static double error_of(const Run *run, const Reading *reading) {
    return simulated_interval_seconds(run_result(run)) / reading->measurement->interval.median - 1;
}

static void write_report(const Reference *reference, const Outcome *outcome, const Reading *reading,
                         GString *out) {
    const RunResult *result = run_result(outcome->run);
    const Program *program = outcome_program(outcome);
    g_autofree char *params = params_text(program);
    g_string_append_printf(out, "%s%s%s%s\n", program->file, outcome->bundled ? " (bundled)" : "",
                           *params ? " with " : "", params);
    reference_describe(reference, provenance_of(reading->measurement), out);
    g_string_append_printf(out, "Code:      %s\n", code_words(outcome->run).text);
    code_write_fallbacks(outcome->run, out);
    g_string_append_printf(
        out, "\nSimulated %s, measured %s: an error of %s, and %s.\n\n",
        words_estimate(result->estimated, words_seconds(simulated_interval_seconds(result))).text,
        words_seconds(reading->measurement->interval.median).text,
        words_error(error_of(outcome->run, reading)).text, verdict(reading));
    write_times(result, reading, out);
    g_string_append_c(out, '\n');
    write_outputs(reading, out);
    g_string_append(out, "Both sides time a second run, so caches are warm; 'gpusim run' starts "
                         "cold.\n");
}

static void write_json(const Reference *reference, const Run *run, const Reading *reading,
                       json_t *object) {
    json_object_set_new(object, "card",
                        reference_to_json(reference, provenance_of(reading->measurement)));
    json_object_set_new(object, "measured", reading_to_json(reading));
    json_object_set_new(object, "simulated_seconds",
                        json_real(simulated_interval_seconds(run_result(run))));
    json_object_set_new(object, "measured_seconds",
                        json_real(reading->measurement->interval.median));
    json_object_set_new(object, "error", json_real(error_of(run, reading)));
}

static void list_sizes(const GPtrArray *sizes, GString *out) {
    for (unsigned i = 0; i < MIN(sizes->len, MOST_SIZES_LISTED); i++)
        g_string_append_printf(out, "\n  %s", ((const Measurement *)sizes->pdata[i])->params);
    if (sizes->len > MOST_SIZES_LISTED)
        g_string_append_printf(out, "\n  and %u more", sizes->len - MOST_SIZES_LISTED);
}

static void list_programs(const Recording *recording, GString *out) {
    enum { COLUMNS = 80 };
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    size_t column = COLUMNS;
    for (unsigned i = 0; i < recording->measurements->len; i++) {
        char *name = ((const Measurement *)recording->measurements->pdata[i])->program;
        if (!g_hash_table_add(seen, name))
            continue;
        column += strlen(name) + 1;
        g_string_append_printf(out, "%s %s", column > COLUMNS ? "\n " : "", name);
        column = column > COLUMNS ? strlen(name) + 2 : column;
    }
}

static bool has_code(const Recording *recording, uint64_t code) {
    for (unsigned i = 0; i < recording->measurements->len; i++)
        if (((const Measurement *)recording->measurements->pdata[i])->fingerprint.code == code)
            return true;
    return false;
}

static void refuse_unrecorded(const Recording *recording, const Program *program,
                              Diagnostics *diagnostics) {
    g_autoptr(GPtrArray) sizes = recording_find_sizes(recording, program, DEFAULT_SEED);
    g_autoptr(GString) what = g_string_new(NULL);
    if (has_code(recording, fingerprint_code(program))) {
        g_string_append(what, "with this data; its own has another seed, formula or --in");
    } else if (sizes->len) {
        g_string_append(what, "at this size; these sizes are recorded:");
        list_sizes(sizes, what);
    } else {
        g_string_append(what, "with these instructions and launches; these are recorded:");
        list_programs(recording, what);
    }
    diagnostics_add(diagnostics, DIAG_MISSING, NULL, NOWHERE,
                    "the recording of %s has no run of %s %s\nOn a machine with a GPU, --save FILE "
                    "records it; then give --measured FILE",
                    recording->card.name, program->file, what->str);
}

// The first run warms the caches, and only a failure in it has anything to say.
static void simulate_twice(Outcome *outcome, const Watch *watch, Diagnostics *diagnostics) {
    g_autoptr(Diagnostics) said = diagnostics_new();
    simulate(outcome, NULL, watch, said);
    if (!outcome->finished) {
        g_ptr_array_extend_and_steal(diagnostics, g_steal_pointer(&said));
        return;
    }
    outcome->finished = false;
    if (run_restart_warm(outcome->run, diagnostics))
        simulate(outcome, NULL, watch, diagnostics);
}

static Reading *take_reading(Reference *reference, const Run *run, Reply *reply) {
    if (reference->card)
        return reference_measure(reference, run, reply);
    const Measurement *measurement = recording_find(reference->recording, run_job(run));
    if (!measurement)
        refuse_unrecorded(reference->recording, run_job(run)->program, reply->diagnostics);
    return measurement ? reading_from_measurement(measurement, run) : NULL;
}

static void compare(Reference *reference, const Outcome *outcome, Reply *reply) {
    g_autoptr(Reading) reading = take_reading(reference, outcome->run, reply);
    if (!reading)
        return;
    if (reply->json)
        write_json(reference, outcome->run, reading, reply->json);
    else
        write_report(reference, outcome, reading, reply->text);
    if (run_result(outcome->run)->estimated)
        reply_note(reply, "the simulated time is an estimate; " EXACT_TIMING_HINT);
    reading_diagnose(reading, reply->diagnostics);
    reference_save(reference, reply);
}

static void compare_assembly(const char *file, const Options *options, Reply *reply) {
    g_autoptr(Reference) reference = reference_open(options, reply);
    g_autoptr(Experiment) experiment =
        reference ? experiment_on_gpu(file, &reference->machine, options, reply) : NULL;
    g_autoptr(Run) run = experiment ? run_new(experiment->jobs[0], &reference->machine,
                                              &experiment->run_options, reply->diagnostics)
                                    : NULL;
    Watch *watch = run ? experiment_watch(experiment, options, reply) : NULL;
    if (!watch)
        return;
    Outcome outcome = {.run = run, .bundled = experiment->programs[0].bundled};
    simulate_twice(&outcome, watch, reply->diagnostics);
    watch_finish(watch, reply);
    if (reply->json)
        json_array_append_new(json_object_get(reply->json, "runs"), outcome_to_json(&outcome));
    if (outcome.finished)
        compare(reference, &outcome, reply);
    else if (reference->card)
        reply_note(reply, "it was not sent to the card, since its simulation did not finish");
}

static void perform(const char *file, const Options *options, Reply *reply) {
    if (options_suit_files(file, NULL, options, reply->diagnostics))
        (is_cuda_source(file) ? cuda_compare : compare_assembly)(file, options, reply);
}

const Command compare_command = {
    .name = "compare",
    .argument = "FILE",
    .summary = "set the simulator against a real GPU, live or recorded",
    .details = "Runs a program on the simulator and on a real GPU, and prints both times, the\n"
               "error, and whether the outputs match. It simulates the card that is present.\n"
               "With none, it uses the recording of an h100, or of the card that --gpu names.\n",
    .examples = "  gpusim compare matadd.s\n"
                "  gpusim compare matmul.s -D N=512 --gpu h200\n"
                "  gpusim compare mine.s --save mine.rec        where there is a GPU\n"
                "  gpusim compare mine.s --measured mine.rec    and then at home\n"
                "  gpusim compare homework.cu -- 512            needs a GPU and nvcc\n",
    .options = REFERENCE_OPTIONS | TAKES(DEFINE) | TAKES(IN) | TAKES(TIMING) | TAKES(SEED) |
               TAKES(THREADS) | TAKES(MAX_INSTRUCTIONS) | TAKES(CODE) | CUDA_PROGRAM_OPTIONS,
    .perform = perform,
};
