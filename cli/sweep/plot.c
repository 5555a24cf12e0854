// A sweep as a chart. The first axis runs along it; the points that share the other axes' values
// are a group, which gives a series for each side, or one for their speed-up.
#include "cli/sweep/sweep.h"

#if HAVE_VIZ
#include "viz/chart.h"

#include <math.h>
#include <string.h>

enum { MOST_SERIES_WITH_VARIANTS = 6 };

// The points of one series.
typedef struct {
    unsigned first, side;
} Track;

typedef struct {
    const Sweep *sweep;
    const Axis *x;
    Chart *chart;
    bool estimated, incomplete, measured;
} Plot;

// `metric` is the time to compare, for BOTH_SIDES.
static ChartPoint chart_point(const Plot *plot, unsigned index, unsigned side, Metric metric) {
    const Point *point = &plot->sweep->points[index];
    double x = plot->x->numeric ? g_ascii_strtod(axis_value(plot->x, index), NULL)
                                : axis_index(plot->x, index);
    if (side == BOTH_SIDES)
        return (ChartPoint){x, point_speedup(point, metric), point_estimated(point)};
    const Sample *sample = point->samples[side];
    return (ChartPoint){x, sample_value(sample, metric), sample && sample->result.estimated};
}

static bool axis_affects(const Sweep *sweep, const Axis *axis, unsigned side) {
    if (side == BOTH_SIDES)
        return true;
    // A CPU is run again for each GPU's warp size, which matters to few programs.
    bool by_time = axis->option == OPTION_GPU && sweep->archs[side] == ARCH_CPU;
    for (unsigned i = 0; i < sweep->grid.point_count; i++) {
        const Sample *here = sweep->points[i].samples[side];
        const Sample *start = sweep->points[i - axis_index(axis, i) * axis->stride].samples[side];
        if (here != start &&
            !(by_time && sample_value(here, METRIC_TIME) == sample_value(start, METRIC_TIME)))
            return true;
    }
    return false;
}

// Names the track by the axes that affect it. NULL if it only repeats an earlier one.
static char *track_name(const Plot *plot, Track track) {
    const Sweep *sweep = plot->sweep;
    unsigned side = MIN(track.side, sweep->sides - 1);
    const char *runner = side_name(sweep, side, track.first, plot->x->values->len);
    g_autoptr(GString) name = g_string_new(runner);
    for (unsigned a = 1; a < sweep->grid.varied; a++) {
        const Axis *axis = grid_axis(&sweep->grid, a);
        const char *value = axis_value(axis, track.first);
        if (!axis_affects(sweep, axis, track.side)) {
            if (axis_index(axis, track.first) > 0)
                return NULL;
        } else if (!axis_names_files(axis)) {
            g_string_append_printf(name, ", %s=%s", axis->name, value);
        } else if (!strstr(runner, value)) {
            g_string_append_printf(name, ", %s", value);
        }
    }
    return g_strdup(name->str);
}

static void add_series(Plot *plot, Track track, Metric metric, const char *name, unsigned look,
                       SeriesStyle style) {
    Series *series = chart_add_series(plot->chart, name, look, style);
    bool any = false;
    for (unsigned i = track.first; i < track.first + plot->x->values->len; i++) {
        ChartPoint point = chart_point(plot, i, track.side, metric);
        g_array_append_val(series->points, point);
        any |= !isnan(point.y);
        plot->estimated |= point.hollow;
        plot->incomplete |= strcmp(point_status(&plot->sweep->points[i]), "ok") != 0;
    }
    if (!any)
        g_ptr_array_remove(plot->chart->series, series);
}

// The card's points, in the look of the simulated series that they belong to.
static void add_measured(Plot *plot, Track track, Metric metric, const char *name, unsigned look) {
    Series *series = chart_add_series(plot->chart, name, look, SERIES_MEASURED);
    bool any = false;
    for (unsigned i = track.first; i < track.first + plot->x->values->len; i++) {
        ChartPoint point = {
            .x = chart_point(plot, i, track.side, metric).x,
            .y = sample_measured(plot->sweep->points[i].samples[track.side], metric)};
        g_array_append_val(series->points, point);
        any |= !isnan(point.y);
    }
    plot->measured |= any;
    if (!any)
        g_ptr_array_remove(plot->chart->series, series);
}

static GArray *find_tracks(const Plot *plot) {
    const Sweep *sweep = plot->sweep;
    GArray *tracks = g_array_new(false, false, sizeof(Track));
    bool ratio = sweep->metric == METRIC_SPEEDUP;
    for (unsigned side = 0; side < (ratio ? 1 : sweep->sides); side++)
        for (unsigned first = 0; first < sweep->grid.point_count; first += plot->x->values->len) {
            Track track = {first, ratio ? BOTH_SIDES : side};
            g_autofree char *name = track_name(plot, track);
            if (name)
                g_array_append_val(tracks, track);
        }
    return tracks;
}

static void add_tracks(Plot *plot) {
    const Sweep *sweep = plot->sweep;
    g_autoptr(GArray) tracks = find_tracks(plot);
    Metric metric = sweep->metric == METRIC_SPEEDUP ? METRIC_TIME : sweep->metric;
    unsigned look =
        sweep->archs[0] == ARCH_GPU || sweep->metric == METRIC_SPEEDUP ? HUE_GPU : HUE_CPU;
    for (unsigned i = 0; i < tracks->len; i++, look++) {
        Track track = g_array_index(tracks, Track, i);
        g_autofree char *name = track_name(plot, track);
        add_series(plot, track, metric, name, look, SERIES_SOLID);
        if (track.side == BOTH_SIDES || sweep->archs[track.side] != ARCH_GPU)
            continue;
        add_measured(plot, track, metric, chart_text(plot->chart, "%s, measured", name), look);
        if (metric == METRIC_TIME && tracks->len <= MOST_SERIES_WITH_VARIANTS)
            add_series(plot, track, METRIC_KERNEL,
                       chart_text(plot->chart, "%s, kernels alone", name), look, SERIES_DASHED);
    }
}

static void mark_crossover(const Plot *plot, unsigned before, unsigned after, Metric time) {
    Chart *chart = plot->chart;
    bool ratio = plot->sweep->metric == METRIC_SPEEDUP;
    ChartPoint a[2], b[2];
    for (unsigned end = 0; end < 2; end++) {
        unsigned index = end ? after : before;
        a[end] = chart_point(plot, index, ratio ? BOTH_SIDES : 0, time);
        b[end] = ratio ? (ChartPoint){.x = a[end].x, .y = 1} : chart_point(plot, index, 1, time);
    }
    ChartMark mark = {.at = chart_crossing(chart, a, b)};
    // Two digits, since the place is only read off the lines; more if the points are closer.
    int digits = 2 + (int)fmax(0, floor(log10(fabs(mark.at.x) / (a[1].x - a[0].x))));
    const Point *points = plot->sweep->points;
    g_autofree char *settings = sweep_settings(plot->sweep, after, 1, plot->sweep->grid.varied);
    mark.label =
        chart_text(chart, "%s overtakes %s at %s ≈ %s%s", point_winner(&points[after], time)->name,
                   point_winner(&points[before], time)->name, plot->x->name,
                   scale_words(&chart->x, mark.at.x, digits).text, settings);
    g_array_append_val(chart->marks, mark);
}

static void mark_crossovers(const Plot *plot) {
    const Sweep *sweep = plot->sweep;
    Metric time = sweep->metric == METRIC_KERNEL ? METRIC_KERNEL : METRIC_TIME;
    for (unsigned i = 0, before; sweep->metric <= METRIC_SPEEDUP && i < sweep->grid.point_count;
         i++)
        if (winner_changes_at(sweep, i, time, &before))
            mark_crossover(plot, before, i, time);
}

static void write_headings(const Plot *plot) {
    const Sweep *sweep = plot->sweep;
    Chart *chart = plot->chart;
    Metric metric = sweep->metric;
    g_autofree char *description = sweep_describe(sweep), *file = g_path_get_basename(sweep->file);
    bool copies = (metric == METRIC_TIME || metric == METRIC_SPEEDUP) &&
                  (sweep->archs[0] | sweep->archs[1]) & ARCH_GPU;
    chart->y.title =
        metric == METRIC_SPEEDUP
            ? chart_text(chart, "Speed-up over %s", side_name(sweep, 0, 0, sweep->grid.point_count))
            : metric_title(metric);
    chart->y.unit = metric <= METRIC_KERNEL    ? UNIT_SECONDS
                    : metric == METRIC_SPEEDUP ? UNIT_RATIO
                                               : UNIT_PLAIN;
    chart->x.title = plot->x->name;
    chart->title = chart_text(chart, "%s: %s", file, chart->y.title);
    chart->subtitle = chart_text(chart, "%s", description);
    chart->footnote = chart_text(
        chart, "Simulated by gpusim.%s%s%s%s%s", copies ? " Copies and launches count." : "",
        plot->measured ? " Measured with warm caches, simulated cold." : "",
        plot->estimated ? " Hollow marks are estimates." : "",
        plot->incomplete ? " Unfinished runs are left out." : "",
        sweep_has_weak_rival(sweep) ? " The CPU is a teaching machine." : "");
}

void sweep_plot(const Sweep *sweep, const Picture *picture, Diagnostics *diagnostics) {
    g_autoptr(Chart) chart = chart_new();
    Plot plot = {.sweep = sweep, .x = grid_axis(&sweep->grid, 0), .chart = chart};
    for (unsigned i = 0; !plot.x->numeric && i < plot.x->values->len; i++)
        g_ptr_array_add(chart->categories,
                        (char *)(axis_names_files(plot.x) ? axis_value(plot.x, i)
                                                          : chart_text(chart, "%s=%s", plot.x->name,
                                                                       axis_value(plot.x, i))));
    chart->baseline = sweep->metric == METRIC_SPEEDUP ? 1 : NAN;
    add_tracks(&plot);
    if (!chart_fit(chart)) {
        refuse_usage(diagnostics, "'%s' was not drawn, since no point has a figure for --metric %s",
                     picture->path, metric_name(sweep->metric));
        return;
    }
    write_headings(&plot);
    mark_crossovers(&plot);
    chart_write(chart, picture, diagnostics);
}
#else
// picture_from_options() has refused.
void sweep_plot(const Sweep *sweep G_GNUC_UNUSED, const Picture *picture G_GNUC_UNUSED,
                Diagnostics *diagnostics G_GNUC_UNUSED) {
    g_assert_not_reached();
}
#endif
