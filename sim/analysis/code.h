// What a run's kernels ran from, and why any did not run from SASS when that was wanted.
#pragma once

#include "sim/analysis/wording.h"
#include "sim/run/run.h"

// CODE_COUNT if some launches ran from SASS and others from PTX.
Code code_of_run(const Run *run);

Words code_words(const Run *run); // "SASS", "SASS and PTX", "as written"

// Those that were launched and have a `fallback`, one of each name. The list borrows them.
GPtrArray *code_fallbacks(const Run *run);

// A line for each reason.
void code_write_fallbacks(const Run *run, GString *out);
