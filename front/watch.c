#include "front/watch.h"

#include "front/interrupt.h"
#include "front/stream.h"
#include "sim/analysis/report.h"
#include "sim/trace/pipeline_chart.h"
#include "sim/trace/timeline.h"
#include "sim/trace/trace.h"

#include <string.h>
#include <unistd.h>

typedef struct {
    Stream *stream;
    TraceFormat format;
    Trace *trace; // of the current run
} Outlet;

struct Watch {
    WatchedRun runs[MAX_OUTCOMES];
    Selection *selection;
    Outlet outlets[2]; // --trace and --trace-file
    unsigned outlet_count;
    bool charts, saw_any;
    Timeline *timeline;   // of the current run
    PipelineChart *chart; // likewise
};

// Why it can match in none of the runs, or NULL. A run of the key's own machine has the last word.
static char *obstacle_in_all(const WatchedRun *runs, unsigned count, unsigned warp_size,
                             const Condition *condition) {
    g_autofree char *obstacle = NULL;
    for (unsigned i = 0; i < count; i++) {
        WatchedRun run = runs[condition->key == KEY_CORE ? count - 1 - i : i];
        g_free(obstacle);
        obstacle = condition_obstacle(condition, run.program, run.machine, warp_size);
        if (!obstacle)
            return NULL;
    }
    return g_steal_pointer(&obstacle);
}

static bool read_selection(const WatchedRun *runs, unsigned count, unsigned warp_size,
                           const Options *options, Selection *selection, Diagnostics *diagnostics) {
    for (char **text = options->values[OPTION_ONLY]; text && *text; text++) {
        g_auto(GStrv) pair = option_pair(OPTION_ONLY, *text, diagnostics);
        unsigned first = selection->len;
        if (!pair || !selection_add(selection, pair[0], pair[1], diagnostics))
            return false;
        for (unsigned i = first; i < selection->len; i++) {
            g_autofree char *obstacle =
                obstacle_in_all(runs, count, warp_size, &g_array_index(selection, Condition, i));
            if (obstacle)
                return refuse_usage(diagnostics, "--only %s can match nothing: %s", *text,
                                    obstacle);
        }
    }
    return true;
}

static bool options_agree(OptionSet given, Timing timing, Diagnostics *diagnostics) {
    if (given == TAKES(ONLY))
        return refuse_usage(diagnostics, "--only needs --trace, --trace-file or --pipeline");
    if (given && timing == TIMED_OFF)
        return refuse_usage(diagnostics, "--timing off has no cycles to trace or chart");
    return true;
}

static void add_outlet(Watch *watch, Stream *stream, TraceFormat format) {
    g_string_append(stream->pending, trace_prologue(format));
    watch->outlets[watch->outlet_count++] = (Outlet){.stream = stream, .format = format};
}

Watch *watch_new(const WatchedRun *runs, unsigned count, const RunOptions *run_options,
                 const Options *options, Reply *reply) {
    g_autoptr(Selection) selection = selection_new();
    if (!options_agree(options->given & WATCH_OPTIONS, run_options->timing, reply->diagnostics) ||
        !read_selection(runs, count, run_options->warp_size, options, selection,
                        reply->diagnostics))
        return NULL;
    const char *path = option_text(options, OPTION_TRACE_FILE, NULL);
    g_autofree char *lower = path ? g_ascii_strdown(path, -1) : NULL;
    TraceFormat format = lower && g_str_has_suffix(lower, ".json") ? TRACE_EVENTS : TRACE_TEXT;
    bool path_is_output = path && format == TRACE_TEXT && is_standard_output(path);
    Stream *file = NULL;
    if (path && !path_is_output && !(file = stream_create(path, reply->diagnostics)))
        return NULL;
    Watch *watch = g_new(Watch, 1);
    *watch = (Watch){.selection = g_steal_pointer(&selection),
                     .charts = options->given & TAKES(PIPELINE)};
    memcpy(watch->runs, runs, count * sizeof *runs);
    if (options->given & TAKES(TRACE) || path_is_output)
        add_outlet(watch,
                   reply->json || reply->data ? stream_on(STDERR_FILENO, "standard error")
                                              : stream_on(STDOUT_FILENO, "standard output"),
                   TRACE_TEXT);
    if (file)
        add_outlet(watch, file, format);
    return watch;
}

static void pass_on(void *context, const Sighting *sighting) {
    Watch *watch = context;
    watch->saw_any = true;
    if (watch->chart)
        pipeline_chart_add(watch->chart, sighting);
    for (Outlet *outlet = watch->outlets; outlet < watch->outlets + watch->outlet_count; outlet++) {
        trace_add(outlet->trace, sighting);
        stream_drain(outlet->stream);
    }
}

Observer watch_begin_run(Watch *watch, unsigned run) {
    const Program *program = watch->runs[run].program;
    const Machine *machine = watch->runs[run].machine;
    if ((!watch->charts && !watch->outlet_count) ||
        !selection_covers(watch->selection, machine->arch))
        return (Observer){0};
    if (watch->charts)
        watch->chart = pipeline_chart_new(program, machine, watch->selection);
    for (Outlet *outlet = watch->outlets; outlet < watch->outlets + watch->outlet_count; outlet++)
        outlet->trace = trace_begin(outlet->format, run, program, machine, outlet->stream->pending);
    watch->timeline = timeline_new(watch->selection, machine->arch, pass_on, watch);
    return timeline_observer(watch->timeline);
}

char *watch_end_run(Watch *watch) {
    if (!watch->timeline)
        return NULL;
    timeline_finish(watch->timeline);
    g_clear_pointer(&watch->timeline, timeline_free);
    for (unsigned i = 0; i < watch->outlet_count; i++)
        g_clear_pointer(&watch->outlets[i].trace, trace_end);
    if (!watch->chart)
        return NULL;
    GString *chart = g_string_new(NULL);
    pipeline_chart_write(watch->chart, chart);
    g_clear_pointer(&watch->chart, pipeline_chart_free);
    return g_string_free(chart, chart->len == 0);
}

bool watch_is_broken(const Watch *watch) {
    for (unsigned i = 0; i < watch->outlet_count; i++)
        if (watch->outlets[i].stream->error)
            return true;
    return false;
}

bool watch_prints(const Watch *watch) {
    return watch->outlet_count && !watch->outlets[0].stream->temporary;
}

bool watch_has_file(const Watch *watch) {
    return watch->outlet_count && watch->outlets[watch->outlet_count - 1].stream->temporary;
}

// The trace of a run that faulted is whole, and just what is needed to see why.
bool watch_finish(Watch *watch, Reply *reply) {
    bool whole = !watch_is_broken(watch) && !interrupt_noted(), written = true;
    if (watch->selection->len && !watch->saw_any && whole)
        reply_note(reply, "no issue matched --only");
    for (Outlet *outlet = watch->outlets; outlet < watch->outlets + watch->outlet_count; outlet++) {
        g_string_append(outlet->stream->pending, trace_epilogue(outlet->format));
        written &= stream_close(outlet->stream, whole, reply->diagnostics);
    }
    interrupt_set_mode(INTERRUPT_AT_ONCE);
    g_array_unref(watch->selection);
    g_free(watch);
    return written;
}
