// What a sweep's table, CSV, JSON and plot all read, so that they cannot disagree.
#include "cli/sweep/sweep.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name, *title;
} metrics[METRIC_COUNTER] = {
    [METRIC_TIME] = {"time", "Time"},
    [METRIC_KERNEL] = {"kernel", "Time in kernels"},
    [METRIC_SPEEDUP] = {"speedup", "Speed-up"},
    [METRIC_GFLOPS] = {"gflops", "GFLOP/s in kernels"},
    [METRIC_BANDWIDTH] = {"bandwidth", "DRAM GB/s in kernels"},
    [METRIC_IPC] = {"ipc", "Instructions a cycle"},
    [METRIC_OCCUPANCY] = {"occupancy", "Occupancy, %"},
};

const char *metric_name(Metric metric) {
    return metric < METRIC_COUNTER ? metrics[metric].name
                                   : counter_info((Counter)(metric - METRIC_COUNTER))->name;
}

const char *metric_title(Metric metric) {
    return metric < METRIC_COUNTER ? metrics[metric].title : metric_name(metric);
}

static double counter_value(const Sample *sample, Counter counter) {
    bool counted = sample->result.timed || counter == COUNT_INSTRUCTIONS ||
                   counter == COUNT_THREAD_INSTRUCTIONS || counter == COUNT_FLOPS ||
                   counter == COUNT_BRANCHES;
    return counted && counter_info(counter)->arch & sample->arch
               ? (double)sample->result.counters.count[counter]
               : NAN;
}

double sample_value(const Sample *sample, Metric metric) {
    if (!sample || !sample->sound)
        return NAN;
    if (metric >= METRIC_COUNTER)
        return counter_value(sample, (Counter)(metric - METRIC_COUNTER));
    const double values[METRIC_COUNTER] = {[METRIC_TIME] = sample->result.total_seconds,
                                           [METRIC_KERNEL] = sample->result.kernel_seconds,
                                           [METRIC_SPEEDUP] = NAN,
                                           [METRIC_GFLOPS] = sample->figures.gflop_per_s,
                                           [METRIC_BANDWIDTH] = sample->figures.dram_gb_per_s,
                                           [METRIC_IPC] = sample->figures.ipc,
                                           [METRIC_OCCUPANCY] = 100 * sample->figures.occupancy};
    return sample->result.timed ? values[metric] : NAN;
}

double sample_measured(const Sample *sample, Metric metric) {
    if (!sample || !sample->measured || metric > METRIC_KERNEL)
        return NAN;
    return metric == METRIC_TIME ? measurement_total_seconds(sample->measured)
                                 : measurement_kernel_seconds(sample->measured);
}

bool sweep_has_measured(const Sweep *sweep, unsigned side, Metric metric) {
    for (unsigned i = 0; i < sweep->grid.point_count; i++)
        for (unsigned s = 0; s < sweep->sides; s++)
            if ((side == s || side == BOTH_SIDES) &&
                !isnan(sample_measured(sweep->points[i].samples[s], metric)))
                return true;
    return false;
}

double point_speedup(const Point *point, Metric time) {
    double ratio = sample_value(point->samples[0], time) / sample_value(point->samples[1], time);
    return isnormal(ratio) ? ratio : NAN;
}

const Sample *point_winner(const Point *point, Metric time) {
    double speedup = point_speedup(point, time);
    return isnan(speedup) || speedup == 1 ? NULL : point->samples[speedup > 1];
}

bool point_estimated(const Point *point) {
    for (unsigned side = 0; side < MAX_OUTCOMES; side++)
        if (point->samples[side] && point->samples[side]->result.estimated)
            return true;
    return false;
}

const char *point_status(const Point *point) {
    if (!point->samples[0])
        return point->refusal ? "failed" : "not run";
    const char *status = "ok";
    for (unsigned side = 0; side < MAX_OUTCOMES && point->samples[side]; side++)
        if (point->samples[side]->interrupted)
            status = "not run";
        else if (!point->samples[side]->sound)
            return "failed";
    return status;
}

const char *side_name(const Sweep *sweep, unsigned side, unsigned first, unsigned count) {
    const char *shared = NULL;
    bool differ = false;
    for (unsigned i = first; i < first + count; i++) {
        const Sample *sample = sweep->points[i].samples[side];
        differ |= sample && shared && strcmp(shared, sample->name) != 0;
        shared = sample ? sample->name : shared;
    }
    if (shared && !differ)
        return shared;
    if (sweep->archs[0] != sweep->archs[1])
        return arch_title(sweep->archs[side]);
    if (side == 0)
        return sweep->file;
    for (unsigned i = 0; i < sweep->grid.axes->len; i++) {
        const Axis *axis = grid_axis(&sweep->grid, i);
        if (axis->option == OPTION_VS &&
            axis_index(axis, first) == axis_index(axis, first + count - 1))
            return axis_value(axis, first);
    }
    return "the rival";
}

bool winner_changes_at(const Sweep *sweep, unsigned point, Metric time, unsigned *before) {
    const Axis *x = grid_axis(&sweep->grid, 0);
    if (!x->numeric || !point_winner(&sweep->points[point], time))
        return false;
    for (*before = point; axis_index(x, *before) > 0;)
        if (point_winner(&sweep->points[--*before], time))
            return (point_speedup(&sweep->points[*before], time) > 1) !=
                   (point_speedup(&sweep->points[point], time) > 1);
    return false;
}

char *sweep_settings(const Sweep *sweep, unsigned point, unsigned first_axis, unsigned end_axis) {
    GString *text = g_string_new(NULL);
    for (unsigned i = first_axis; i < end_axis; i++) {
        const Axis *axis = grid_axis(&sweep->grid, i);
        if (!axis_names_files(axis))
            g_string_append_printf(text, "%s %s=%s", text->len ? "," : ", with", axis->name,
                                   axis_value(axis, point));
    }
    return g_string_free(text, false);
}

char *sweep_describe(const Sweep *sweep) {
    const Grid *grid = &sweep->grid;
    GString *text = g_string_new(side_name(sweep, 0, 0, grid->point_count));
    if (sweep->sides == 2)
        g_string_append_printf(text, " against %s", side_name(sweep, 1, 0, grid->point_count));
    // Two programs on one machine go by their own names.
    for (unsigned i = 0; sweep->archs[0] == sweep->archs[1] && i < grid->point_count; i++) {
        const Sample *sample = sweep->points[i].samples[0];
        if (sample && strcmp(sample->name, sample->program) == 0) {
            g_string_append_printf(text, " on %s", sample->machine);
            break;
        }
    }
    g_autofree char *settings = sweep_settings(sweep, 0, grid->varied, grid->axes->len);
    g_string_append(text, settings);
    return g_string_free(text, false);
}

bool sweep_has_weak_rival(const Sweep *sweep) {
    if (sweep->archs[0] != ARCH_CPU || sweep->archs[1] != ARCH_GPU)
        return false;
    for (unsigned i = 0; i < sweep->grid.point_count; i++)
        if (sweep->points[i].samples[0] && !sweep->points[i].samples[0]->teaching)
            return false;
    return true;
}
