// Taking a run to its end, with a progress line on a terminal and an ear for Ctrl-C.
#pragma once

#include "front/watch.h"
#include "sim/analysis/report.h"

// False if the run fails, is interrupted, or stops early because the watch has broken.
bool simulate_to_end(Run *run, const Watch *watch, Diagnostics *diagnostics);

// The same, and then checks its .expect and .require lines. `earlier`, which may be NULL, saves
// checking the same answer twice.
void simulate(Outcome *outcome, const Outcome *earlier, const Watch *watch,
              Diagnostics *diagnostics);

// For one of many runs, on any thread: shows nothing, and is still RUN_GOING after Ctrl-C.
RunState simulate_quietly(Run *run, Diagnostics *diagnostics);
