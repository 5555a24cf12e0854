// What a run has counted and timed, and how far it has got.
#pragma once

#include "isa/program.h"
#include "sim/machine.h"

typedef enum { LIMIT_WARPS, LIMIT_BLOCKS, LIMIT_REGISTERS, LIMIT_SHARED, LIMIT_COUNT } Limiter;

typedef struct {
    unsigned blocks, warps;               // that one SM holds at once
    unsigned blocks_allowed[LIMIT_COUNT]; // by each resource alone; UINT_MAX if it sets no limit
    Limiter limiter;
} Occupancy;

typedef struct {
    Counters counters;
    Occupancy occupancy;                  // on a GPU
    double kernel_seconds, total_seconds; // the second adds the cost of launching
    bool estimated;
} LaunchResult;

typedef struct {
    // Untimed, all times are 0 and only instructions, thread instructions, flops and branches are
    // counted. Those four are counted in an estimated run too, where the rest are estimates.
    bool timed, estimated;
    Counters counters; // of all launches
    double kernel_seconds, launch_seconds, copy_in_seconds, copy_out_seconds, total_seconds;
    uint64_t copy_in_bytes, copy_out_bytes;
    double host_seconds;    // spent in run_advance()
    LaunchResult *launches; // those that began, of which a failed run's last is incomplete
    unsigned launch_count;
    // profile[kernel][pc], over all launches. It lacks what belongs to no instruction: cycles,
    // slots, warp cycles and idle slots.
    Counters **profile;
} RunResult;

typedef struct {
    unsigned launch; // counting from 0
    uint64_t blocks_done, blocks, instructions;
    int line; // where an unfinished thread is
} RunProgress;
