// Advancing a run on a thread of its own while another is being simulated. Where it is stopped
// changes nothing, since a run goes the same way however it is sliced.
#pragma once

#include "sim/run/run.h"

typedef struct HeadStart HeadStart;

// The run and its diagnostics are not to be touched until head_start_end().
HeadStart *head_start_begin(Run *run, Diagnostics *diagnostics);
void head_start_end(HeadStart *head_start);
