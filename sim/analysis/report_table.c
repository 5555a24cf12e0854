// The report's table. Each row is a function from a run to a cell; a row of empty cells is left
// out.
#include "sim/analysis/code.h"
#include "sim/analysis/figures.h"
#include "sim/analysis/report.h"
#include "sim/analysis/wording.h"

#include <math.h>

enum { LABEL_WIDTH = 28, COLUMN_WIDTH = 27 };
#define LEAST_STALL_SHOWN 0.02
#define EMPTY ((Words){""})

typedef struct {
    const Outcome *outcome;
    const Machine *machine;
    const RunResult *result;
    Figures figures;
} Column;

static Words origin(const Column *column) {
    return words("%s", report_origin(column->machine));
}

static Words code(const Column *column) {
    const Run *run = column->outcome->run;
    return code_of_run(run) == CODE_WRITTEN ? EMPTY : code_words(run);
}

static Words verdict(const Column *column) {
    static const char *const expects[] = {[VERDICT_NOT_CHECKED] = "not checked",
                                          [VERDICT_HELD] = "correct",
                                          [VERDICT_FAILED] = "WRONG"};
    static const char *const requirements[] = {[VERDICT_NOT_CHECKED] = "; .require skipped",
                                               [VERDICT_HELD] = "; .require met",
                                               [VERDICT_FAILED] = "; .require FAILED"};
    const Outcome *outcome = column->outcome;
    bool requires_any = outcome_program(outcome)->requirement_count;
    return words("%s%s", outcome->only_unsafe ? "UNSAFE" : expects[outcome->expects],
                 requires_any ? requirements[outcome->requirements] : "");
}

// Silence would not tell a clean check from none.
static Words clean_check(const Column *column) {
    const Outcome *outcome = column->outcome;
    return run_checks(outcome->run) && outcome->expects != VERDICT_FAILED ? words("found nothing")
                                                                          : EMPTY;
}

static Words total_time(const Column *column) {
    return words_seconds(column->result->total_seconds);
}

static Words on_gpu(const Column *column, Words cell) {
    return column->machine->arch == ARCH_GPU ? cell : EMPTY;
}

static Words kernel_time(const Column *column) {
    return words_seconds(column->result->kernel_seconds);
}

static Words overhead(const Column *column) {
    const RunResult *result = column->result;
    return on_gpu(column,
                  words("%s, %s",
                        words_seconds(result->copy_in_seconds + result->copy_out_seconds).text,
                        words_seconds(result->launch_seconds).text));
}

static Words cycles(const Column *column) {
    return words("%s at %.4g GHz", words_count(column->result->counters.count[COUNT_CYCLES]).text,
                 column->machine->clock_mhz / 1000);
}

static Words instructions(const Column *column) {
    return words("%s%s", words_count(column->result->counters.count[COUNT_INSTRUCTIONS]).text,
                 on_gpu(column, words(" by warps")).text);
}

static Words unless_nan(double figure, Words cell) {
    return isnan(figure) ? EMPTY : cell;
}

static Words ipc(const Column *column) {
    const Figures *figures = &column->figures;
    return unless_nan(figures->ipc, words("%s of %.0f possible", words_number(figures->ipc).text,
                                          figures->peak_ipc));
}

static Words arithmetic(const Column *column) {
    double rate = column->figures.gflop_per_s;
    return rate > 0 ? words("%s GFLOP/s", words_number(rate).text) : EMPTY;
}

static Words bandwidth(const Column *column) {
    const Figures *figures = &column->figures;
    return unless_nan(figures->dram_gb_per_s,
                      words("%s GB/s, %s of peak", words_number(figures->dram_gb_per_s).text,
                            words_percent(figures->dram_share).text));
}

static Words occupancy(const Column *column) {
    const Figures *figures = &column->figures;
    Words limit = figures->too_few_blocks ? words("too few blocks")
                                          : words("limit: %s", limiter_words(figures->limiter));
    return unless_nan(figures->occupancy,
                      words("%s; %s", words_percent(figures->occupancy).text, limit.text));
}

static Words flops_untimed(const Column *column) {
    uint64_t flops = column->result->counters.count[COUNT_FLOPS];
    return flops && !column->result->timed ? words_count(flops) : EMPTY;
}

static Words hit_rates(const Column *column) {
    Words cell = EMPTY;
    for (int level = 0; level < CACHE_LEVELS; level++) {
        double rate = column->figures.hit_rate[level];
        if (!isnan(rate))
            cell = words("%s%sL%d %s", cell.text, *cell.text ? ", " : "", level + 1,
                         words_estimate(column->result->estimated, words_percent(rate)).text);
    }
    return cell;
}

static Words issuing(const Column *column) {
    return unless_nan(column->figures.issue_share, words_percent(column->figures.issue_share));
}

typedef enum {
    COUNTED, // even with no timing
    TIMED,   // and never estimated, or marked figure by figure
    ESTIMABLE,
} Basis;

static const struct {
    const char *label;
    Words (*cell)(const Column *column);
    Basis basis;
} rows[] = {
    {"Machine", origin, COUNTED},
    {"Code", code, COUNTED},
    {"Result", verdict, COUNTED},
    {"  --check", clean_check, COUNTED},
    {"Time", total_time, ESTIMABLE},
    {"  in kernels", kernel_time, ESTIMABLE},
    {"  in copies, launches", overhead, TIMED},
    {"Cycles", cycles, ESTIMABLE},
    {"Instructions", instructions, COUNTED},
    {"  a cycle (IPC)", ipc, ESTIMABLE},
    {"Floating-point operations", flops_untimed, COUNTED},
    {"Arithmetic", arithmetic, ESTIMABLE},
    {"DRAM bandwidth", bandwidth, ESTIMABLE},
    {"Occupancy", occupancy, ESTIMABLE},
    {"Cache hits", hit_rates, TIMED},
    {"Issue slots used", issuing, ESTIMABLE},
};

static Words marked(const Column *column, Basis basis, Words cell) {
    if (!*cell.text || (basis != COUNTED && !column->result->timed))
        return EMPTY;
    return words_estimate(basis == ESTIMABLE && column->result->estimated, cell);
}

static void write_padded(const char *text, int width, GString *out) {
    int padding = MAX(width - (int)g_utf8_strlen(text, -1), 1);
    g_string_append_printf(out, "%s%*s", text, padding, "");
}

typedef struct {
    Column columns[MAX_OUTCOMES];
    const char *titles[MAX_OUTCOMES];
    unsigned count;
    int column_width;
    GString *out;
} Table;

static void write_line(const Table *table, const char *label, const char *const *cells) {
    g_assert(table->count <= MAX_OUTCOMES);
    write_padded(label, LABEL_WIDTH, table->out);
    for (unsigned i = 0; i < table->count; i++)
        write_padded(*cells[i] ? cells[i] : "-", i + 1 < table->count ? table->column_width : 0,
                     table->out);
    table->out->str[table->out->len - 1] = '\n';
}

static void write_row(const Table *table, const char *label, const Words *cells) {
    const char *texts[MAX_OUTCOMES] = {cells[0].text, cells[1].text};
    if (*texts[0] || *texts[1])
        write_line(table, label, texts);
}

static double largest_share(const Table *table, Stall stall) {
    double largest = 0;
    for (unsigned i = 0; i < table->count; i++)
        largest = fmax(largest, table->columns[i].figures.stall_share[stall]);
    return largest;
}

static int costlier_first(const void *a, const void *b, void *table) {
    double first = largest_share(table, *(const Stall *)a);
    double second = largest_share(table, *(const Stall *)b);
    return (first < second) - (first > second);
}

static void write_stalls(Table *table) {
    g_autoptr(GArray) order = g_array_new(false, false, sizeof(Stall));
    for (Stall stall = 0; stall < STALL_COUNT; stall++)
        if (largest_share(table, stall) >= LEAST_STALL_SHOWN)
            g_array_append_val(order, stall);
    g_array_sort_with_data(order, costlier_first, table);
    for (unsigned row = 0; row < order->len; row++) {
        Stall stall = g_array_index(order, Stall, row);
        Words cells[MAX_OUTCOMES] = {0};
        for (unsigned i = 0; i < table->count; i++) {
            double share = table->columns[i].figures.stall_share[stall];
            if (stall_info(stall)->arch & table->columns[i].machine->arch)
                cells[i] =
                    marked(&table->columns[i], ESTIMABLE, unless_nan(share, words_percent(share)));
        }
        write_row(table, words("  %s", stall_info(stall)->meaning).text, cells);
    }
}

void report_write_table(const Outcome *outcomes, const char *const *titles, unsigned count,
                        GString *out) {
    Table table = {.column_width = MAX(COLUMN_WIDTH, (int)g_utf8_strlen(titles[0], -1) + 2),
                   .out = out};
    for (unsigned i = 0; i < count; i++) {
        const Run *run = outcomes[i].run;
        if (!outcomes[i].finished)
            continue;
        table.titles[table.count] = titles[i];
        table.columns[table.count++] =
            (Column){&outcomes[i], run_machine(run), run_result(run), figures_of_run(run)};
    }
    if (!table.count)
        return;
    g_string_append_c(out, '\n');
    write_line(&table, "", table.titles);
    for (size_t row = 0; row < G_N_ELEMENTS(rows); row++) {
        Words cells[MAX_OUTCOMES] = {0};
        for (unsigned i = 0; i < table.count; i++)
            cells[i] =
                marked(&table.columns[i], rows[row].basis, rows[row].cell(&table.columns[i]));
        write_row(&table, rows[row].label, cells);
    }
    write_stalls(&table);
}
