// One launch of a CUDA program with its memory, on its way from that program to gpusim. The file is
// temporary, and only the build that wrote it can read it.
#pragma once

#include "sim/job.h"

// The job's program has one kernel and one launch, and no formulas, parameters or claims.
bool capture_save(const char *path, const Job *job, Diagnostics *diagnostics);

// The caller frees the job, and then `*program`. Returns NULL after a diagnostic.
Job *capture_load(const char *path, Program **program, Diagnostics *diagnostics);
