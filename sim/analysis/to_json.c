#include "sim/analysis/to_json.h"

#include "sim/analysis/code.h"
#include "sim/analysis/figures.h"
#include "sim/analysis/findings.h"
#include "sim/analysis/profile.h"
#include "sim/analysis/wording.h"

#include <math.h>

static void put(json_t *object, const char *key, json_t *value) {
    json_object_set_new(object, key, value);
}

json_t *text_to_json(const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

static json_t *real(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *number(double value) {
    return value == floor(value) && fabs(value) <= 0x1p53 ? json_integer((json_int_t)value)
                                                          : real(value);
}

static json_t *verdict(Verdict verdict) {
    return verdict == VERDICT_NOT_CHECKED ? json_null() : json_boolean(verdict == VERDICT_HELD);
}

json_t *diagnostics_to_json(const Diagnostics *diagnostics) {
    json_t *list = json_array();
    for (unsigned i = 0; i < diagnostics->len; i++) {
        const Diagnostic *diagnostic = diagnostics->pdata[i];
        json_array_append_new(
            list,
            json_pack("{ss so si si so}", "kind", diagnostic_kind_name(diagnostic->kind), "file",
                      text_to_json(diagnostic->file), "line", diagnostic->place.line, "column",
                      diagnostic->place.column, "message", text_to_json(diagnostic->message)));
    }
    return list;
}

static json_t *count_or_null(bool counted, uint64_t count) {
    return counted ? json_integer((json_int_t)count) : json_null();
}

static json_t *seconds(const Run *run, double value) {
    return run_result(run)->timed ? real(value) : json_null();
}

static void put_counters(json_t *object, const Run *run, const Counters *counters) {
    Arch arch = run_machine(run)->arch;
    bool timed = run_result(run)->timed;
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        if (counter_info(counter)->arch & arch)
            put(object, counter_info(counter)->name,
                count_or_null(timed || !counter_needs_timing(counter), counters->count[counter]));
    json_t *stalls = json_object();
    for (Stall stall = 0; stall < STALL_COUNT; stall++)
        if (stall_info(stall)->arch & arch)
            put(stalls, stall_info(stall)->name, count_or_null(timed, counters->stalls[stall]));
    put(object, "stalls", stalls);
}

Counters counters_from_json(const json_t *object) {
    Counters counters = {0};
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        counters.count[counter] =
            (uint64_t)json_integer_value(json_object_get(object, counter_info(counter)->name));
    return counters;
}

static void put_figures(json_t *object, Figures figures) {
    put(object, "ipc", real(figures.ipc));
    put(object, "gflop_per_s", real(figures.gflop_per_s));
    put(object, "dram_gb_per_s", real(figures.dram_gb_per_s));
    for (int level = 0; level < CACHE_LEVELS; level++)
        put(object, words("l%d_hit_rate", level + 1).text, real(figures.hit_rate[level]));
    if (isnan(figures.possible_occupancy))
        return;
    json_t *occupancy = json_object();
    put(occupancy, "achieved", real(figures.occupancy));
    put(occupancy, "possible", real(figures.possible_occupancy));
    put(occupancy, "limiter", json_string(limiter_name(figures.limiter)));
    put(occupancy, "too_few_blocks", json_boolean(figures.too_few_blocks));
    put(object, "occupancy", occupancy);
}

static void put_times(json_t *object, const Run *run, bool estimated, double kernel_seconds,
                      double total_seconds) {
    put(object, "estimated", json_boolean(estimated));
    put(object, "kernel_seconds", seconds(run, kernel_seconds));
    put(object, "total_seconds", seconds(run, total_seconds));
}

static void put_line(json_t *object, const Program *program, int line) {
    FileLine origin = program_origin(program, line);
    if (program_is_cuda(program))
        put(object, "file", text_to_json(line ? origin.file : NULL));
    put(object, "line", json_integer(origin.line));
}

static json_t *dim3_to_json(Dim3 size) {
    return json_pack("[III]", (json_int_t)size.x, (json_int_t)size.y, (json_int_t)size.z);
}

static json_t *launch_to_json(const Run *run, unsigned index) {
    const Program *program = run_job(run)->program;
    const Launch *launch = &program->launches[index];
    const LaunchResult *result = &run_result(run)->launches[index];
    json_t *object = json_object();
    put(object, "kernel", text_to_json(program->kernels[launch->kernel].name));
    put(object, "code", json_string(code_name(kernel_code(&program->kernels[launch->kernel]))));
    put_line(object, program, launch->line);
    put(object, "grid", dim3_to_json(launch->grid));
    put(object, "block", dim3_to_json(launch->block));
    put_times(object, run, result->estimated, result->kernel_seconds, result->total_seconds);
    put_counters(object, run, &result->counters);
    put_figures(object, figures_of_launch(run, index));
    return object;
}

// All that a launch's object follows from.
static GBytes *launch_identity(const Run *run, unsigned index) {
    const Launch *launch = &run_job(run)->program->launches[index];
    const LaunchResult *result = &run_result(run)->launches[index];
    struct {
        Counters counters;
        Dim3 grid, block;
        uint32_t line, estimated;
        uint64_t kernel;
        double total_seconds;
    } identity = {result->counters,  launch->grid,   launch->block,        launch->line,
                  result->estimated, launch->kernel, result->total_seconds};
    return g_bytes_new(&identity, sizeof identity);
}

// An object takes kilobytes, so repeated launches that came out the same share one.
static json_t *launches_to_json(const Run *run) {
    g_autoptr(GHashTable) made =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    json_t *list = json_array();
    for (unsigned i = 0; i < run_result(run)->launch_count; i++) {
        GBytes *identity = launch_identity(run, i);
        json_t *twin = g_hash_table_lookup(made, identity);
        json_t *object = twin ? json_incref(twin) : launch_to_json(run, i);
        g_hash_table_insert(made, identity, object);
        json_array_append_new(list, object);
    }
    return list;
}

static json_t *findings_to_json(const Outcome *outcome) {
    json_t *list = json_array();
    Findings findings = outcome_is_sound(outcome) ? findings_of(outcome->run) : (Findings){0};
    for (const Finding *at = findings.items; at < findings.items + findings.count; at++) {
        json_t *object = json_pack("{ss}", "kind", at->kind);
        put_line(object, outcome_program(outcome), at->line);
        put(object, "message", text_to_json(at->message));
        put(object, "cycles_at_stake", json_integer(llround(at->cycles)));
        json_array_append_new(list, object);
    }
    return list;
}

json_t *profile_to_json(const Run *run) {
    const Program *program = run_job(run)->program;
    const RunResult *result = run_result(run);
    g_autoptr(GArray) lines = profile_lines(run);
    json_t *list = json_array();
    for (unsigned i = 0; i < lines->len; i++) {
        const LineProfile *line = &g_array_index(lines, LineProfile, i);
        Counters counters = line->counters;
        double slots = (double)(counters.count[COUNT_SLOTS] = slots_taken(&counters));
        counters.count[COUNT_CYCLES] = llround(slots * cycles_per_slot(result));
        json_t *object = json_object();
        put_line(object, program, line->line);
        put(object, "kernel", text_to_json(program->kernels[line->kernel].name));
        put(object, "source", text_to_json(program_line_text(program, line->line)));
        put(object, "share",
            real(result->timed ? slots / (double)slots_taken(&result->counters) : NAN));
        put(object, "lanes_active", real(lanes_active(&counters)));
        put_counters(object, run, &counters);
        json_object_del(object, counter_info(COUNT_WARP_CYCLES)->name); // belongs to no line
        json_array_append_new(list, object);
    }
    return list;
}

static json_t *output_to_json(const Array *array, const void *elements) {
    json_t *shape = json_array();
    for (unsigned d = 0; d < array->rank; d++)
        json_array_append_new(shape, json_integer((json_int_t)array->size[d]));
    g_autofree char *hash =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, elements, array_bytes(array));
    return json_pack("{ss so ss}", "type", type_name(array->type), "shape", shape, "sha256", hash);
}

static json_t *outputs_to_json(const Outcome *outcome) {
    const Program *program = outcome_program(outcome);
    json_t *outputs = json_object();
    for (unsigned i = 0; outcome->finished && i < program->array_count; i++)
        if (array_is_output(&program->arrays[i]))
            put(outputs, program->arrays[i].name,
                output_to_json(&program->arrays[i], run_array(outcome->run, i)));
    return outputs;
}

static void put_machine(json_t *object, const Machine *machine) {
    put(object, "arch", json_string(arch_name(machine->arch)));
    put(object, "machine", text_to_json(machine->name));
    put(object, "machine_file", text_to_json(*machine->file ? machine->file : NULL));
    put(object, "origin", json_string(origin_name(machine->origin)));
    put(object, "modified", json_boolean(machine->modified));
    put(object, "clock_mhz", number(machine->clock_mhz));
}

static void put_program(json_t *object, const Outcome *outcome) {
    const Program *program = outcome_program(outcome);
    json_t *params = json_object();
    for (unsigned i = 0; i < program->param_count; i++)
        put(params, program->params[i].name, number(program->params[i].value));
    put(object, "program", text_to_json(program->file));
    put(object, "bundled", json_boolean(outcome->bundled));
    put(object, "params", params);
}

static void put_code(json_t *object, const Run *run) {
    g_autoptr(GPtrArray) kernels = code_fallbacks(run);
    json_t *fallbacks = json_array();
    for (unsigned i = 0; i < kernels->len; i++) {
        const Kernel *kernel = kernels->pdata[i];
        json_array_append_new(fallbacks, json_pack("{so so}", "kernel", text_to_json(kernel->name),
                                                   "reason", text_to_json(kernel->fallback)));
    }
    Code code = code_of_run(run);
    put(object, "code", json_string(code == CODE_COUNT ? "mixed" : code_name(code)));
    put(object, "fallbacks", fallbacks);
}

json_t *outcome_to_json(const Outcome *outcome) {
    const Run *run = outcome->run;
    const RunResult *result = run_result(run);
    json_t *object = json_object();
    put_machine(object, run_machine(run));
    put_program(object, outcome);
    put_code(object, run);
    put(object, "finished", json_boolean(outcome->finished));
    put(object, "verified", verdict(outcome->finished ? outcome->expects : VERDICT_FAILED));
    put(object, "requirements_met", verdict(outcome->requirements));
    put(object, "outputs", outputs_to_json(outcome));
    put(object, "timed", json_boolean(result->timed));
    put_times(object, run, result->estimated, result->kernel_seconds, result->total_seconds);
    put(object, "launch_seconds", seconds(run, result->launch_seconds));
    put(object, "copy_in_seconds", seconds(run, result->copy_in_seconds));
    put(object, "copy_out_seconds", seconds(run, result->copy_out_seconds));
    put(object, "copy_in_bytes", count_or_null(result->timed, result->copy_in_bytes));
    put(object, "copy_out_bytes", count_or_null(result->timed, result->copy_out_bytes));
    put(object, "host_seconds", real(result->host_seconds));
    put_counters(object, run, &result->counters);
    put_figures(object, figures_of_run(run));
    put(object, "launches", launches_to_json(run));
    put(object, "findings", findings_to_json(outcome));
    return object;
}

static json_t *race_to_json(Race race) {
    return json_pack("{so so}", "winner",
                     race.winner == TIE ? json_null() : json_integer(race.winner), "speedup",
                     real(race.speedup));
}

json_t *comparison_to_json(const Outcome *outcomes, unsigned count) {
    Comparison comparison;
    if (!outcomes_compare(outcomes, count, &comparison))
        return json_null();
    const Program *program = outcome_program(&outcomes[0]);
    json_t *agree = json_object();
    for (unsigned i = 0; i < program->array_count; i++) {
        MatchKind match = outcomes_match(&outcomes[0], &outcomes[1], i).kind;
        if (match != MATCH_ABSENT)
            put(agree, program->arrays[i].name, json_boolean(match == MATCH_IDENTICAL));
    }
    return json_pack("{sb so so so}", "estimated", comparison.estimated, "total",
                     race_to_json(comparison.total), "kernel", race_to_json(comparison.kernel),
                     "outputs_agree", agree);
}
