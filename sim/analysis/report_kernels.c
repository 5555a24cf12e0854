// The report's rows for the kernels of a CUDA program.
#include "sim/analysis/figures.h"
#include "sim/analysis/report.h"
#include "sim/analysis/wording.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *name;
    unsigned launches, longest;
    double seconds;
    bool estimated;
} Row;

// One name has several kernels if its launches differ in their dynamic shared memory.
static GArray *gather_rows(const Run *run) {
    const Program *program = run_job(run)->program;
    const LaunchResult *results = run_result(run)->launches;
    GArray *rows = g_array_new(false, false, sizeof(Row));
    for (unsigned i = 0; i < run_result(run)->launch_count; i++) {
        Row fresh = {.name = program->kernels[program->launches[i].kernel].name, .longest = i};
        unsigned place = 0;
        while (place < rows->len && strcmp(g_array_index(rows, Row, place).name, fresh.name) != 0)
            place++;
        if (place == rows->len)
            g_array_append_val(rows, fresh);
        Row *row = &g_array_index(rows, Row, place);
        row->launches++;
        row->seconds += results[i].kernel_seconds;
        row->estimated |= results[i].estimated;
        if (results[i].kernel_seconds > results[row->longest].kernel_seconds)
            row->longest = i;
    }
    return rows;
}

static Words size_words(Dim3 size) {
    return size.z > 1   ? words("%ux%ux%u", size.x, size.y, size.z)
           : size.y > 1 ? words("%ux%u", size.x, size.y)
                        : words("%u", size.x);
}

enum { NAME, LAUNCHES, TIME, GRID, BLOCK, REGISTERS, OCCUPANCY, COLUMN_COUNT };

typedef struct {
    Words at[COLUMN_COUNT];
} Cells;

// The shape and the occupancy are those of its longest launch.
static Cells cells_of(const Run *run, const Row *row) {
    const Program *program = run_job(run)->program;
    const Launch *launch = &program->launches[row->longest];
    bool timed = run_result(run)->timed;
    double occupancy = timed ? figures_of_launch(run, row->longest).occupancy : NAN;
    return (Cells){{
        [NAME] = words("%s", row->name),
        [LAUNCHES] = words_count(row->launches),
        [TIME] = timed ? words_estimate(row->estimated, words_seconds(row->seconds)) : words("-"),
        [GRID] = size_words(launch->grid),
        [BLOCK] = size_words(launch->block),
        [REGISTERS] = words_count(kernel_charged_registers(&program->kernels[launch->kernel])),
        [OCCUPANCY] = isnan(occupancy) ? words("-")
                                       : words_estimate(row->estimated, words_percent(occupancy)),
    }};
}

void report_write_kernels(const Run *run, GString *out) {
    g_autoptr(GArray) rows = gather_rows(run);
    g_autofree Cells *table = g_new(Cells, rows->len + 1);
    table[0] = (Cells){
        {{"Kernel"}, {"Launches"}, {"Time"}, {"Grid"}, {"Block"}, {"Registers"}, {"Occupancy"}}};
    for (unsigned i = 0; i < rows->len; i++)
        table[i + 1] = cells_of(run, &g_array_index(rows, Row, i));
    int widths[COLUMN_COUNT] = {0};
    for (unsigned i = 0; i <= rows->len; i++)
        for (int column = 0; column < COLUMN_COUNT; column++)
            widths[column] = MAX(widths[column], (int)strlen(table[i].at[column].text));
    for (unsigned i = 0; i <= rows->len; i++) {
        g_string_append_printf(out, "\n%-*s", widths[NAME], table[i].at[NAME].text);
        for (int column = LAUNCHES; column < COLUMN_COUNT; column++)
            g_string_append_printf(out, "  %*s", widths[column], table[i].at[column].text);
    }
    g_string_append_c(out, '\n');
}
