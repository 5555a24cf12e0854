#include "cuda_ref/cases.h"

#include "cuda_ref/fingerprint.h"

#include <math.h>
#include <string.h>

#define SUM_TOLERANCE 1e-5
#define LEAST_DRAM_BYTES 0x1p20 // the profiler's own traffic can come near this

const CardCounter card_counters[CARD_COUNTER_COUNT] = {
    {"warp_instructions",
     "Warp instructions",
     "Instr.",
     COUNT_INSTRUCTIONS,
     {"smsp__inst_executed.sum"}},
    {"load_requests",
     "Load requests",
     "Loads",
     COUNT_LOAD_REQUESTS,
     {"l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
      "l1tex__t_requests_pipe_lsu_mem_local_op_ld.sum"}},
    {"load_sectors",
     "Sectors loaded",
     "Sectors",
     COUNT_LOAD_SECTORS,
     {"l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
      "l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum"}},
    {"load_sectors_l1_hit",
     "L1 hit rate (points)",
     "L1 hits",
     COUNT_L1_HITS,
     {"l1tex__t_sectors_pipe_lsu_mem_global_op_ld_lookup_hit.sum",
      "l1tex__t_sectors_pipe_lsu_mem_local_op_ld_lookup_hit.sum"}},
    {"store_sectors",
     "Sectors stored",
     "Stored",
     COUNT_STORE_SECTORS,
     {"l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
      "l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum"}},
    {"shared_wavefronts",
     "Shared wavefronts",
     "Shared",
     COUNT_SHARED_WAVEFRONTS,
     {"l1tex__data_pipe_lsu_wavefronts_mem_shared.sum"}},
    {"dram_read_bytes",
     "DRAM bytes read",
     "DRAM in",
     COUNT_DRAM_READ_BYTES,
     {"dram__bytes_read.sum"}},
    {"dram_write_bytes",
     "DRAM bytes written",
     "DRAM out",
     COUNT_DRAM_WRITE_BYTES,
     {"dram__bytes_write.sum"}},
};

const char *case_set_name(CaseSet set) {
    return set == SET_TUNING ? "tuning" : "untouched";
}

// A program lists them as {"name", function}, one on each line.
static char **find_cases(const char *name, const char *text) {
    g_autoptr(GRegex) row = g_regex_new("^\\h*\\{\"(\\w+)\",", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GStrvBuilder) cases = g_strv_builder_new();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(row, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *own = g_match_info_fetch(match, 1);
        g_autofree char *whole = g_strconcat(name, "/", own, NULL);
        g_strv_builder_add(cases, whole);
    }
    return g_strv_builder_end(cases);
}

static void include_harness(Source *source) {
    g_autoptr(Source) harness = bundle_open(BUNDLE_CASE_HEADERS, "harness");
    g_autofree char *own = source->text;
    GString *text = g_string_new(own);
    g_string_replace(text, "#include \"../harness.cuh\"", harness->text, 1);
    source->text = g_string_free(text, false);
}

static void case_program_free(void *data) {
    CaseProgram *program = data;
    g_free(program->name);
    source_free(program->source);
    g_strfreev(program->cases);
    g_free(program);
}

GPtrArray *case_programs(void) {
    GPtrArray *programs = g_ptr_array_new_with_free_func(case_program_free);
    for (CaseSet set = 0; set < SET_COUNT; set++) {
        BundleKind kind = set == SET_TUNING ? BUNDLE_TUNING_CASES : BUNDLE_UNTOUCHED_CASES;
        g_auto(GStrv) names = bundle_names(kind);
        for (char **name = names; *name; name++) {
            Source *source = bundle_open(kind, *name);
            CaseProgram program = {g_strdup(*name), set, source, digest_cuda_source(source->text),
                                   find_cases(*name, source->text)};
            include_harness(source);
            g_ptr_array_add(programs, g_memdup2(&program, sizeof program));
        }
    }
    return programs;
}

bool case_output_read(const char *printed, CaseOutput *output) {
    g_auto(GStrv) fields = g_strsplit(printed, "\t", 0);
    if (g_strv_length(fields) != 4)
        return false;
    output->seconds = g_ascii_strtod(fields[1], NULL) / 1e6;
    output->sum = g_ascii_strtod(fields[3], NULL);
    return g_ascii_string_to_unsigned(fields[2], 16, 0, UINT64_MAX, &output->hash, NULL) &&
           isfinite(output->seconds) && isfinite(output->sum);
}

// Every cell is quoted, and none holds a quote. Numbers have commas between their thousands.
static bool add_cell(const char *heading, const char *row, const char *metric, uint64_t *count) {
    g_auto(GStrv) names = g_strsplit(heading, "\"", 0), cells = g_strsplit(row, "\"", 0);
    for (unsigned i = 0; names[i] && cells[i]; i++) {
        if (strcmp(names[i], metric) != 0)
            continue;
        g_autoptr(GString) digits = g_string_new(cells[i]);
        g_string_replace(digits, ",", "", 0);
        uint64_t value;
        bool is_number = g_ascii_string_to_unsigned(digits->str, 10, 0, INT64_MAX, &value, NULL);
        *count += is_number ? value : 0;
        return is_number;
    }
    return false;
}

bool case_counts_read(const char *printed, unsigned launches, unsigned launch,
                      uint64_t counts[CARD_COUNTER_COUNT]) {
    enum { HEADINGS = 2 }; // the names, and the units
    const char *table = strstr(printed, "\"ID\",");
    g_auto(GStrv) rows = g_strsplit(table ? table : "", "\n", 0);
    if (g_strv_length(rows) != HEADINGS + launches + 1)
        return false;
    for (unsigned i = 0; i < CARD_COUNTER_COUNT; i++) {
        const char *const *metrics = card_counters[i].metrics;
        counts[i] = 0;
        for (unsigned m = 0; m < 2 && metrics[m]; m++)
            if (!add_cell(rows[0], rows[HEADINGS + launch], metrics[m], &counts[i]))
                return false;
    }
    return true;
}

bool case_outputs_match(const CaseOutput *first, const CaseOutput *second) {
    return fabs(first->sum - second->sum) <= SUM_TOLERANCE * second->sum;
}

void case_measurement_free(CaseMeasurement *measurement) {
    g_free(measurement->name);
    g_free(measurement->driver);
    g_free(measurement->date);
    g_free(measurement);
}

static double card_count(const CaseMeasurement *card, Counter counter) {
    unsigned i = 0;
    while (card_counters[i].counter != counter)
        i++;
    return (double)card->counts[i];
}

double case_counter_error(const CaseMeasurement *card, const Counters *simulated,
                          unsigned counter) {
    Counter ours = card_counters[counter].counter;
    double count = (double)simulated->count[ours], measured = (double)card->counts[counter];
    // Nsight Compute counts a wavefront or so for each warp, even with no shared memory.
    if (!card->profiled || (ours == COUNT_SHARED_WAVEFRONTS && !count))
        return NAN;
    if (ours == COUNT_L1_HITS) {
        double sectors = (double)simulated->count[COUNT_LOAD_SECTORS];
        double card_sectors = card_count(card, COUNT_LOAD_SECTORS);
        return sectors && card_sectors ? count / sectors - measured / card_sectors : NAN;
    }
    bool of_dram = ours == COUNT_DRAM_READ_BYTES || ours == COUNT_DRAM_WRITE_BYTES;
    double least = of_dram ? LEAST_DRAM_BYTES : 1;
    return fmax(count, measured) < least ? NAN : (count - measured) / fmax(measured, least);
}
