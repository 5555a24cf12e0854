// How a job is to be run.
#pragma once

#include "sim/observer.h"

#define DEFAULT_MAX_INSTRUCTIONS UINT64_C(10000000000)

// The host's vector instructions. All give the same bits.
typedef enum { VECTORS_BEST, VECTORS_BASELINE, VECTORS_AVX2, VECTORS_AVX512 } HostVectors;

typedef enum {
    TIMED_AUTO,  // exact until the run grows long, then estimated; see model/estimate.h
    TIMED_EXACT, // every cycle
    TIMED_OFF,   // results only
} Timing;

// Zero means the default for each.
typedef struct {
    unsigned warp_size;        // what warp operations span on a CPU; 32
    unsigned threads;          // of the host; one for each of its cores
    uint64_t max_instructions; // DEFAULT_MAX_INSTRUCTIONS
    unsigned window_cycles;    // how long an SM runs alone; as long as the machine allows
    HostVectors vectors;
    Timing timing;
    uint64_t exact_instructions; // before TIMED_AUTO may estimate; about two seconds' worth
    bool check;                  // looks for races and the like; see check/checker.h
    Observer observer;           // with one, TIMED_AUTO is exact and one host thread is used
} RunOptions;
