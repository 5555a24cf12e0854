// Puts a run's issues in order of cycle. A model lets each core or SM run a little ahead of the
// others, so an issue is held until none can come before it.
#pragma once

#include "sim/trace/selection.h"

typedef struct Timeline Timeline;
typedef void SightingHandler(void *context, const Sighting *sighting);

// Borrows the selection, and passes on only what it matches.
Timeline *timeline_new(const Selection *selection, Arch arch, SightingHandler *handler,
                       void *context);
void timeline_free(Timeline *timeline);

Observer timeline_observer(Timeline *timeline);

// Passes on all that is still held, once the run has ended.
void timeline_finish(Timeline *timeline);
