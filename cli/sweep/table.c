// A sweep for people: an aligned table, then where the winner changes.
#include "cli/sweep/sweep.h"
#include "sim/analysis/wording.h"

#include <math.h>
#include <string.h>

enum { COLUMN_GAP = 2, GROUP_GAP = 4 };

typedef struct {
    const char *group; // a heading over this column and those after it that have none
    bool left_aligned;
    GPtrArray *cells; // its heading, then one for each point
    int width;
} Column;

static int text_width(const char *text) {
    return (int)g_utf8_strlen(text, -1);
}

static void add_cell(Column *column, const char *text) {
    char *valid = g_utf8_make_valid(text, -1);
    g_ptr_array_add(column->cells, valid);
    column->width = MAX(column->width, text_width(valid));
}

static Column *add_column(GPtrArray *columns, const char *group, const char *heading, bool left) {
    Column *column = g_new(Column, 1);
    *column = (Column){group, left, g_ptr_array_new_with_free_func(g_free), 0};
    add_cell(column, heading);
    g_ptr_array_add(columns, column);
    return column;
}

static void column_free(void *column) {
    g_ptr_array_unref(((Column *)column)->cells);
    g_free(column);
}

static Words value_cell(const Sample *sample, Metric metric) {
    double value = sample_value(sample, metric);
    if (isnan(value))
        return words("-");
    return words("%s%s", sample->result.estimated ? "~" : "",
                 (metric <= METRIC_KERNEL    ? words_seconds(value)
                  : metric >= METRIC_COUNTER ? words_count((uint64_t)value)
                                             : words_number(value))
                     .text);
}

static char *winner_cell(const Point *point, Metric time) {
    double speedup = point_speedup(point, time);
    const Sample *winner = point_winner(point, time);
    if (!winner)
        return g_strdup(isnan(speedup) ? "-" : "tie");
    return g_strdup_printf("%s %s%sx", winner->name, point_estimated(point) ? "~" : "",
                           words_number(fmax(speedup, 1 / speedup)).text);
}

static void add_measured(GPtrArray *columns, const Sweep *sweep, unsigned side, Metric metric) {
    Column *column = add_column(columns, NULL, "measured", false);
    for (unsigned i = 0; i < sweep->grid.point_count; i++) {
        double seconds = sample_measured(sweep->points[i].samples[side], metric);
        add_cell(column, isnan(seconds) ? "-" : words_seconds(seconds).text);
    }
}

static void add_group(GPtrArray *columns, const Sweep *sweep, Metric metric, const char *group) {
    unsigned count = sweep->grid.point_count;
    for (unsigned side = 0; side < sweep->sides; side++) {
        if (metric == METRIC_KERNEL && sweep->archs[side] == ARCH_CPU)
            continue; // it has no copies to leave out
        Column *column = add_column(columns, group, side_name(sweep, side, 0, count), false);
        group = NULL;
        for (unsigned i = 0; i < count; i++)
            add_cell(column, value_cell(sweep->points[i].samples[side], metric).text);
        if (sweep_has_measured(sweep, side, metric))
            add_measured(columns, sweep, side, metric);
    }
    if (sweep->sides < 2 || metric > METRIC_KERNEL)
        return;
    Column *column = add_column(columns, NULL, "Winner", true);
    for (unsigned i = 0; i < count; i++) {
        g_autofree char *cell = winner_cell(&sweep->points[i], metric);
        add_cell(column, cell);
    }
}

static bool has_gpu(const Sweep *sweep) {
    return (sweep->archs[0] | sweep->archs[1]) & ARCH_GPU;
}

static GPtrArray *make_columns(const Sweep *sweep) {
    const Grid *grid = &sweep->grid;
    GPtrArray *columns = g_ptr_array_new_with_free_func(column_free);
    for (unsigned a = grid->varied; a-- > 0;) {
        const Axis *axis = grid_axis(grid, a);
        Column *column = add_column(columns, NULL, axis->name, !axis->numeric);
        for (unsigned i = 0; i < grid->point_count; i++)
            add_cell(column, axis_value(axis, i));
    }
    add_group(columns, sweep, METRIC_TIME, has_gpu(sweep) ? "With copies" : "Time");
    if (has_gpu(sweep))
        add_group(columns, sweep, METRIC_KERNEL, "Kernels alone");
    if (sweep->metric > METRIC_SPEEDUP)
        add_group(columns, sweep, sweep->metric, metric_title(sweep->metric));
    Column *column = add_column(columns, NULL, "", true);
    for (unsigned i = 0; i < grid->point_count; i++) {
        const char *status = point_status(&sweep->points[i]);
        bool has_time = !isnan(sample_value(sweep->points[i].samples[0], METRIC_TIME));
        add_cell(column, has_time && strcmp(status, "ok") == 0 ? "" : status);
    }
    return columns;
}

static void end_line(GString *out) {
    while (out->len && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

static int gap_before(const GPtrArray *columns, unsigned index) {
    const Column *column = columns->pdata[index];
    return index == 0 ? 0 : column->group ? GROUP_GAP : COLUMN_GAP;
}

// Widens the last column of a group that is narrower than its heading.
static void write_group_headings(GPtrArray *columns, GString *out) {
    int written = 0, x = 0;
    for (unsigned i = 0; i < columns->len; i++) {
        const Column *column = columns->pdata[i];
        if (column->group && written > x) {
            ((Column *)columns->pdata[i - 1])->width += written - x;
            x = written;
        }
        x += gap_before(columns, i);
        if (column->group) {
            g_string_append_printf(out, "%*s%s", x - written, "", column->group);
            written = x + text_width(column->group);
        }
        x += column->width;
    }
    end_line(out);
}

static void write_row(const GPtrArray *columns, unsigned row, GString *out) {
    for (unsigned i = 0; i < columns->len; i++) {
        const Column *column = columns->pdata[i];
        const char *cell = column->cells->pdata[row];
        int padding = column->width - text_width(cell), after = column->left_aligned ? padding : 0;
        g_string_append_printf(out, "%*s%s%*s", gap_before(columns, i) + padding - after, "", cell,
                               after, "");
    }
    end_line(out);
}

static void write_changes(const Sweep *sweep, Metric time, const char *label, GString *out) {
    const Axis *x = grid_axis(&sweep->grid, 0);
    for (unsigned i = 0, before; i < sweep->grid.point_count; i++) {
        if (!winner_changes_at(sweep, i, time, &before))
            continue;
        g_autofree char *settings = sweep_settings(sweep, i, 1, sweep->grid.varied);
        g_string_append_printf(out, "%s%s overtakes %s between %s=%s and %s%s.\n", label,
                               point_winner(&sweep->points[i], time)->name,
                               point_winner(&sweep->points[before], time)->name, x->name,
                               axis_value(x, before), axis_value(x, i), settings);
    }
}

static void write_verdict(const Sweep *sweep, Metric time, const char *label, GString *out) {
    unsigned count = sweep->grid.point_count, wins[2] = {0};
    for (unsigned i = 0; i < count; i++)
        if (point_winner(&sweep->points[i], time))
            wins[point_speedup(&sweep->points[i], time) > 1]++;
    for (unsigned side = 0; side < 2; side++)
        if (wins[side] == count)
            g_string_append_printf(out, "%s%s wins at every point.\n", label,
                                   side_name(sweep, side, 0, count));
    write_changes(sweep, time, label, out);
}

void sweep_write_table(const Sweep *sweep, GString *out) {
    g_autofree char *description = sweep_describe(sweep);
    if (!g_str_has_prefix(description, sweep->file))
        g_string_append_printf(out, "%s: ", sweep->file);
    g_string_append_printf(out, "%s\n\n", description);
    g_autoptr(GPtrArray) columns = make_columns(sweep);
    write_group_headings(columns, out);
    write_row(columns, 0, out);
    bool estimated = false;
    for (unsigned i = 0; i < sweep->grid.point_count; i++) {
        write_row(columns, i + 1, out);
        estimated |= point_estimated(&sweep->points[i]);
    }
    g_autoptr(GString) remarks = g_string_new(NULL);
    write_verdict(sweep, METRIC_TIME, has_gpu(sweep) ? "With copies:   " : "", remarks);
    if (has_gpu(sweep))
        write_verdict(sweep, METRIC_KERNEL, "Kernels alone: ", remarks);
    if (estimated)
        g_string_append(remarks, "~ marks an estimate; --timing exact simulates every cycle.\n");
    if (sweep_has_measured(sweep, BOTH_SIDES, METRIC_TIME))
        g_string_append(remarks, MEASURED_REMARK "\n");
    if (sweep_has_weak_rival(sweep))
        g_string_append(remarks,
                        "The CPU is a teaching machine; for a fair race, add --cpu desktop-cpu.\n");
    g_string_append_printf(out, "%s%s", remarks->len ? "\n" : "", remarks->str);
}
