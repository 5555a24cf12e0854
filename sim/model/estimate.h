// Timing a run that is too long to wait for. Every result is still computed, but some blocks or
// launches run untimed, and are charged what timed ones like them cost for each instruction.
// Every decision depends on instruction counts alone, so estimates repeat exactly.
#pragma once

#include "sim/model/model.h"

// How many instructions are timed before any estimate begins: about two seconds' worth.
uint64_t estimate_budget(const Machine *machine);

// False if its blocks may wait for each other, since then none can run while others are paused.
bool estimate_allowed(const Kernel *kernel);

// Within a launch, the timed model stays full while whole waves of blocks are taken from its queue.
// So the start and the tail are timed once each, and samples in between give the steady rate.
typedef struct {
    uint64_t wave;                  // blocks that the machine holds at once
    uint64_t segment, least_blocks; // the least instructions and blocks in a sample
    uint64_t budget, first_skip, next_mark;
    unsigned samples_left;
    uint64_t sample_block, sample_instructions; // where the current one began
    GArray *marks;
    Counters *baseline; // the profile at the first mark, before which caches were warming
} Sampler;

// `exact` instructions are timed before the first skip. The sampler wants to be called each time
// that the timed grid reaches `next_mark`.
void sampler_init(Sampler *sampler, uint64_t wave, uint64_t budget, uint64_t exact);
void sampler_clear(Sampler *sampler);

// Returns how many of the next blocks should run untimed. `skipped` is the instructions so far that
// such blocks would have issued.
uint64_t sampler_mark(Sampler *sampler, const Grid *grid, uint64_t cycle, uint64_t skipped);

// Adds the cost of the untimed grid to the finished, timed one.
void sampler_finish(const Sampler *sampler, Grid *timed, const Grid *untimed);

// What launches cost the last time that they ran with the same kernel, shape and arguments.
typedef GHashTable Repeats;

Repeats *repeats_new(void);
void repeats_record(Repeats *repeats, const Grid *timed);

// Whether the last two took the same time.
bool repeats_agree(Repeats *repeats, const Program *program, const Launch *launch);

// Gives a launch that ran untimed the counters of the last that was timed.
void repeats_apply(Repeats *repeats, Grid *untimed);
