// A sweep for programs: CSV and JSON, with the fields that docs/sweeps.md lists.
#include "cli/csv_text.h"
#include "cli/sweep/sweep.h"
#include "sim/analysis/wording.h"

#include <math.h>

// The header and the rows come from the same code, so they cannot fall out of step.
typedef struct {
    GString *out;
    bool header;
    const char *prefix; // of the columns' names
} Row;

static void put(const Row *row, const char *name, const char *value, bool is_text) {
    g_autofree char *heading = g_strconcat(row->prefix, name, NULL);
    if (row->header || (is_text && value))
        csv_append_text(row->out, row->header ? heading : value);
    else if (value)
        g_string_append(row->out, value);
    g_string_append_c(row->out, ',');
}

static void put_number(const Row *row, const char *name, double value) {
    put(row, name, isnan(value) ? NULL : words("%.15g", value).text, false);
}

static void put_sample(const Row *row, const Sample *sample, Metric metric) {
    put(row, "program", sample ? sample->program : NULL, true);
    put(row, "machine", sample ? sample->machine : NULL, true);
    put_number(row, "total_seconds", sample_value(sample, METRIC_TIME));
    put_number(row, "kernel_seconds", sample_value(sample, METRIC_KERNEL));
    if (metric > METRIC_SPEEDUP)
        put_number(row, metric_name(metric), sample_value(sample, metric));
    put(row, "estimated", sample && sample->result.estimated ? "true" : "false", false);
}

static void put_measured(const Row *row, const Sample *sample) {
    put_number(row, "measured_total_seconds", sample_measured(sample, METRIC_TIME));
    put_number(row, "measured_kernel_seconds", sample_measured(sample, METRIC_KERNEL));
}

static void put_race(Row *row, const char *prefix, const Point *point, Metric time) {
    const Sample *winner = point_winner(point, time);
    row->prefix = prefix;
    put(row, "winner", winner ? winner->name : NULL, true);
    put_number(row, "speedup", point_speedup(point, time));
}

static void write_row(const Sweep *sweep, unsigned index, bool header, GString *out) {
    Row row = {out, header, ""};
    const Point *point = &sweep->points[index];
    for (unsigned a = sweep->grid.varied; a-- > 0;) {
        const Axis *axis = grid_axis(&sweep->grid, a);
        put(&row, axis->name, axis_value(axis, index), !axis->numeric);
    }
    put(&row, "status", point_status(point), true);
    for (unsigned side = 0; side < sweep->sides; side++) {
        row.prefix = sweep->archs[0] == sweep->archs[1] ? (side ? "second_" : "first_")
                     : sweep->archs[side] == ARCH_CPU   ? "cpu_"
                                                        : "gpu_";
        put_sample(&row, point->samples[side], sweep->metric);
        if (sweep_has_measured(sweep, side, METRIC_TIME))
            put_measured(&row, point->samples[side]);
    }
    if (sweep->sides == 2) {
        put_race(&row, "total_", point, METRIC_TIME);
        put_race(&row, "kernel_", point, METRIC_KERNEL);
    }
    out->str[out->len - 1] = '\n';
}

void sweep_write_csv(const Sweep *sweep, GString *out) {
    write_row(sweep, 0, true, out);
    for (unsigned i = 0; i < sweep->grid.point_count; i++)
        write_row(sweep, i, false, out);
}

static json_t *values_to_json(const Grid *grid, unsigned point) {
    json_t *values = json_object();
    for (unsigned a = 0; a < grid->varied; a++) {
        const Axis *axis = grid_axis(grid, a);
        const char *value = axis_value(axis, point);
        json_object_set_new(values, axis->name,
                            axis->numeric ? json_loads(value, JSON_DECODE_ANY, NULL)
                                          : text_to_json(value));
    }
    return values;
}

static json_t *measured_to_json(const Sample *sample) {
    if (!sample->measured)
        return json_null();
    return json_pack("{ss ss ss sf sf}", "card", sample->recording->card.name, "driver",
                     sample->measured->driver, "date", sample->measured->date, "total_seconds",
                     sample_measured(sample, METRIC_TIME), "kernel_seconds",
                     sample_measured(sample, METRIC_KERNEL));
}

static json_t *point_to_json(const Sweep *sweep, unsigned index) {
    const Point *point = &sweep->points[index];
    json_t *runs = json_array(), *measured = json_array();
    for (unsigned side = 0; side < sweep->sides; side++) {
        if (!point->samples[side] || !point->samples[side]->json)
            continue;
        json_array_append(runs, point->samples[side]->json);
        json_array_append_new(measured, measured_to_json(point->samples[side]));
    }
    // json_real() gives NULL for a NAN, and "o?" makes that null.
    return json_pack("{so ss so so so? so?}", "values", values_to_json(&sweep->grid, index),
                     "status", point_status(point), "runs", runs, "measured", measured,
                     "total_speedup", json_real(point_speedup(point, METRIC_TIME)),
                     "kernel_speedup", json_real(point_speedup(point, METRIC_KERNEL)));
}

static json_t *changes_to_json(const Sweep *sweep, Metric time) {
    json_t *changes = json_array();
    for (unsigned i = 0, before; i < sweep->grid.point_count; i++)
        if (winner_changes_at(sweep, i, time, &before))
            json_array_append_new(changes,
                                  json_pack("{si si si}", "from", (int)before, "to", (int)i,
                                            "winner", point_speedup(&sweep->points[i], time) > 1));
    return changes;
}

void sweep_write_json(const Sweep *sweep, json_t *object) {
    json_t *points = json_array();
    for (unsigned i = 0; i < sweep->grid.point_count; i++)
        json_array_append_new(points, point_to_json(sweep, i));
    json_object_set_new(object, "points", points);
    json_object_set_new(object, "crossovers",
                        json_pack("{so so}", "total", changes_to_json(sweep, METRIC_TIME), "kernel",
                                  changes_to_json(sweep, METRIC_KERNEL)));
}
