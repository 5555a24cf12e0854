// What follows from the counters. The report and the JSON both take their figures from here.
#pragma once

#include "sim/run/run.h"

enum { CACHE_LEVELS = 3 };

// Shares run from 0 to 1. A figure that would divide by zero, or that the machine lacks, is NAN.
typedef struct {
    double ipc, peak_ipc; // instructions a cycle, on the whole machine
    double gflop_per_s;
    double dram_gb_per_s, dram_share; // the second is of the machine's peak
    double hit_rate[CACHE_LEVELS];
    double issue_share, stall_share[STALL_COUNT]; // of all slots

    // Occupancy: the share of a GPU's warp slots that were filled, averaged over the cycles.
    double occupancy;
    // The rest describe one launch; for a whole run, its longest.
    double possible_occupancy;
    Limiter limiter;     // what keeps an SM from holding another block
    bool too_few_blocks; // the grid is too small to come near that limit
} Figures;

Figures figures_of_launch(const Run *run, unsigned launch);
Figures figures_of_run(const Run *run);
// Of any counters, such as those of a run in progress; without what describes one launch.
Figures figures_of_counters(const Machine *machine, const Counters *counters);

const char *limiter_name(Limiter limiter);  // in JSON: "shared"
const char *limiter_words(Limiter limiter); // in a report: "shared memory"
