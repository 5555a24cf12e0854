// --trace, --trace-file, --pipeline and --only: following the issues of runs.
#pragma once

#include "front/options.h"
#include "front/reply.h"
#include "sim/run/run.h"

#define WATCH_OPTIONS (TAKES(PIPELINE) | TAKES(TRACE) | TAKES(TRACE_FILE) | TAKES(ONLY))

typedef struct Watch Watch;

typedef struct {
    const Program *program;
    const Machine *machine;
} WatchedRun;

// For up to MAX_OUTCOMES runs. Returns NULL after a diagnostic. With none of those options, a watch
// does nothing.
Watch *watch_new(const WatchedRun *runs, unsigned count, const RunOptions *run_options,
                 const Options *options, Reply *reply);

// Call these around each run. The second returns its chart, or NULL; free that with g_free.
Observer watch_begin_run(Watch *watch, unsigned run);
char *watch_end_run(Watch *watch);

// A trace can no longer be written, so there is no point in going on.
bool watch_is_broken(const Watch *watch);

bool watch_prints(const Watch *watch);   // a progress line would garble it
bool watch_has_file(const Watch *watch); // which Ctrl-C must leave time to remove

// Completes the traces and frees the watch. False after a diagnostic.
bool watch_finish(Watch *watch, Reply *reply);
