// The run ahead. It goes through a job once, on a thread of its own, and leaves what playback
// needs: snapshots, counters along the timeline, who first wrote each element, and how it all ends.
// Every function here may be called while it is still going.
#pragma once

#include "sim/analysis/outcome.h"
#include "sim/playback/journal.h"
#include "sim/playback/record.h"
#include "sim/playback/write_map.h"
#include "sim/run/inspect.h"

typedef struct Survey Survey;

// Borrows the job. Returns NULL after a diagnostic. With `options->check`, findings go in the
// journal and the ending. With `options->observer.brief`, it is faster, and lists no first
// accesses.
Survey *survey_new(const Job *job, const Machine *machine, const RunOptions *options,
                   Diagnostics *diagnostics);
void survey_free(Survey *survey);

// Waits until it has reached that cycle or its end, but no longer than the deadline, which is on
// g_get_monotonic_time()'s clock. Returns whether it has.
bool survey_wait(Survey *survey, uint64_t cycle, int64_t deadline_us);

// The furthest cycle that can be played so far. A run that faults ends just before the fault.
uint64_t survey_horizon(Survey *survey);

typedef struct {
    Outcome outcome;          // its run is the finished one, with its claims checked
    Diagnostics *diagnostics; // faults, limits and failed claims
    struct {
        bool happened;
        uint64_t cycle;
        unsigned pc;
    } fault; // the journal has its thread
} Ending;

// NULL until it has ended.
const Ending *survey_ending(Survey *survey);

// Complete for the cycles before the horizon, and once the run has ended.
Journal *survey_journal(const Survey *survey);

typedef struct {
    uint64_t cycle;
    Counters counters; // totals up to then
} Sample;

// A copy of the samples so far: up to about a thousand, evenly spread from cycle 0 to the horizon.
GArray *survey_samples(Survey *survey);

// A copy of the cycle, as uint64_t, at which each finished launch ended.
GArray *survey_launch_ends(Survey *survey);

// What the machine is doing at a time on the wall clock, which includes copies and launch costs.
typedef enum { PHASE_COPY_IN, PHASE_LAUNCH, PHASE_KERNEL, PHASE_COPY_OUT, PHASE_DONE } Phase;

typedef struct {
    Phase phase;
    unsigned launch;
    uint64_t cycle;  // at most the horizon
    double fraction; // of a copy or a launch cost that has passed
} Moment;

Moment survey_moment(Survey *survey, double seconds);

// The time at which the run is at that cycle; where launches meet, the end of the earlier one.
double survey_seconds(Survey *survey, uint64_t cycle);

const WriteMap *survey_writes(const Survey *survey, unsigned array);

typedef struct {
    uint64_t cycle;
    Snapshot *snapshot;
} Checkpoint;

// The latest at or before that cycle, with a reference for the caller.
Checkpoint survey_checkpoint(Survey *survey, uint64_t cycle);

// A run of the caller's own, at cycle 0, into which those snapshots restore.
Run *survey_new_run(const Survey *survey);

// Holds all of this job's snapshots, within HISTORY_BYTES unless a few alone are larger.
PageStore *survey_store(Survey *survey);

enum { HISTORY_BYTES = 160 << 20 };

// A copy of the list so far, of Record: each source line's first memory access in each launch, or
// in the whole run once there are thousands. The records last as long as the survey.
GPtrArray *survey_first_accesses(Survey *survey);
