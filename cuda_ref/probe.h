// What `gpusim calibrate` measures. A probe is a microbenchmark with settings under which its time
// depends mostly on one key of the machine.
#pragma once

#include "cuda_ref/recording.h"
#include "sim/run/run.h"

typedef enum {
    SLOWER_WITH_KEY,   // a latency or an interval
    FASTER_WITH_KEY,   // a rate or a size
    FASTER_WITH_LANES, // a unit's rate, which the model rounds to whole cycles for a warp
} Trend;

typedef enum { TIME_KERNELS, TIME_COPIES, TIME_PINNED_COPIES } TimedPart;

typedef struct {
    const char *key;      // NULL for a probe that only checks the model
    const char *program;  // in cuda_ref/microbenchmarks
    const char *settings; // of its parameters: "STRIDE=32 WRITES=1"
    unsigned rounds;
    Trend trend;
    double start; // a value to try early: where the key is 0 for "no limit", or near a cliff
    TimedPart timed;
    bool cold;     // it starts with nothing in L2, and not as the second of two runs
    bool large;    // it fills the chip, and is slow to simulate
    bool whole;    // it runs once, and its figure is all of the time
    bool optional; // older recordings lack it, and its key then stays as the preset has it
} Probe;

// In the order in which they are solved: each leans mostly on those before it.
extern const Probe probes[];
extern const unsigned probe_count;

// A probe's jobs for one card. Its figure is what doubling the rounds adds to the time, in which
// the launch, the start and the finish all cancel.
typedef struct {
    const Probe *probe;
    unsigned count; // 2, or 1 for a whole probe
    Program *programs[2];
    Job *jobs[2];
} Trial;

// `reported` is the machine of the card's reported properties, whose sizes the jobs are made to
// fit. Returns NULL after a diagnostic.
Trial *trial_new(const Probe *probe, const Machine *reported, Diagnostics *diagnostics);
void trial_free(Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)

// Adds the card's times to the recording. False after a diagnostic.
bool trial_measure(const Trial *trial, Card *card, Recording *recording, Diagnostics *diagnostics);

bool trial_is_recorded(const Trial *trial, const Recording *recording);

// The figure in seconds, or NAN after a diagnostic.
double trial_recorded(const Trial *trial, const Recording *recording, Diagnostics *diagnostics);
double trial_simulate(const Trial *trial, const Machine *machine, unsigned threads,
                      Diagnostics *diagnostics);

// The time of one of its jobs, as a card's measurement would give it.
double trial_simulate_job(const Trial *trial, unsigned index, const Machine *machine,
                          unsigned threads, Diagnostics *diagnostics);
