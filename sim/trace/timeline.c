#include "sim/trace/timeline.h"

#include "sim/host/log.h"

// No less than a GPU's longest window, or a CPU core's turn.
enum { HELD_CYCLES = 256 };

struct Timeline {
    const Selection *selection;
    Arch arch;
    SightingHandler *handler;
    void *context;
    uint64_t first_cycle;  // that is still held
    Log held[HELD_CYCLES]; // of Sighting, by cycle, in a ring
};

Timeline *timeline_new(const Selection *selection, Arch arch, SightingHandler *handler,
                       void *context) {
    Timeline *timeline = g_new(Timeline, 1);
    *timeline =
        (Timeline){.selection = selection, .arch = arch, .handler = handler, .context = context};
    return timeline;
}

void timeline_free(Timeline *timeline) {
    for (unsigned i = 0; i < HELD_CYCLES; i++)
        g_free(timeline->held[i].items);
    g_free(timeline);
}

static void release_before(Timeline *timeline, uint64_t cycle) {
    uint64_t end = MIN(cycle, timeline->first_cycle + HELD_CYCLES);
    for (uint64_t at = timeline->first_cycle; at < end; at++) {
        Log *log = &timeline->held[at % HELD_CYCLES];
        for (uint32_t i = 0; i < log->count; i++)
            timeline->handler(timeline->context, LOG_ITEM(log, Sighting, i));
        log->count = 0;
    }
    timeline->first_cycle = cycle;
}

static void hold(void *context, const Issue *issue) {
    Timeline *timeline = context;
    Sighting sighting = sighting_of(issue);
    if (!selection_matches(timeline->selection, timeline->arch, &sighting))
        return;
    if (issue->cycle >= timeline->first_cycle + HELD_CYCLES)
        release_before(timeline, issue->cycle + 1 - HELD_CYCLES);
    *LOG_APPEND(&timeline->held[MAX(issue->cycle, timeline->first_cycle) % HELD_CYCLES], Sighting) =
        sighting;
}

Observer timeline_observer(Timeline *timeline) {
    return (Observer){.issued = hold, .context = timeline};
}

void timeline_finish(Timeline *timeline) {
    release_before(timeline, timeline->first_cycle + HELD_CYCLES);
}
