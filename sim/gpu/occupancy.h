// How many blocks of a launch an SM can hold at once, and what stops it holding more.
#pragma once

#include "sim/result.h"

Occupancy occupancy_of(const Machine *machine, const Kernel *kernel, uint64_t block_threads);

// What one block takes of an SM's shared memory.
uint64_t block_shared_bytes(const Machine *machine, const Kernel *kernel);

// Refuses a launch that a card would refuse, or whose block fits no SM.
bool gpu_accepts_launch(const Machine *machine, const Program *program, const Launch *launch,
                        Diagnostics *diagnostics);
