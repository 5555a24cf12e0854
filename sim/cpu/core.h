// One CPU core: what its pipelines have in common. Fetch always hits, and changing from one thread
// to the next costs nothing, as if a compiler had written the loop over threads.
#pragma once

#include "sim/cpu/hierarchy.h"
#include "sim/model/turns.h"

typedef struct {
    const Machine *machine;
    unsigned index;
    Executor executor;
    Turns turns;
    bool has_work;
    Hierarchy hierarchy;
    uint8_t *predictor;                     // two-bit counters
    uint32_t history;                       // a bit for each recent branch
    unsigned interval_cycles[TIMING_COUNT]; // between two instructions in one unit
    uint64_t free_cycle[TIMING_COUNT];
    uint64_t cycle;                                   // in which it turns to the next instruction
    struct Window *window;                            // of a superscalar pipeline
    uint64_t last_stages[STAGE_COUNT], refetch_cycle; // kept only for an observer
} Core;

// The instruction that the core has just executed, and when its pipeline does so.
typedef struct {
    const Op *op;
    uint32_t pc;
    Counters *counters;
    uint64_t enters, executes, completes, leaves;
} Step;

// The lines that a memory instruction touches.
typedef struct {
    unsigned count;
    unsigned accesses; // one for each line of a vector load or store, or each lane of a gather
    LineUse use;
    uint64_t names[MAX_LANES];
} Lines;

// Shared memory is an ordinary array here, and local memory is the threads' stacks.
HOT_INLINE uint64_t core_lane_address(const Core *core, unsigned lane) {
    const Executor *x = &core->executor;
    uint64_t address = x->access.address[lane],
             own = PRIVATE_MEMORY + ((uint64_t)core->index << 34);
    if (x->access.lanes[SPACE_LOCAL] >> lane & 1)
        return own + round_up(x->plan->kernel->shared_bytes, core->machine->line_bytes) +
               (x->warp->first_thread + lane) * thread_local_bytes(x->plan) + address;
    return x->access.lanes[SPACE_SHARED] >> lane & 1 ? own + address : address;
}

HOT_INLINE void core_find_lines(const Core *core, const Step *step, uint32_t mask, Lines *lines) {
    const Access *access = &core->executor.access;
    unsigned shift = core->hierarchy.line_shift;
    uint64_t first = core_lane_address(core, lowest_bit(mask));
    lines->use = step->op->instruction->opcode == OP_LD ? LINE_READ : LINE_WRITE;
    lines->names[0] = first >> shift;
    lines->count = lines->accesses = 1;
    if (step->op->is_atomic)
        step->counters->count[COUNT_ATOMICS] += count_bits(mask);
    if (access->span == 0 || !(mask & (mask - 1)))
        return;
    if (access->consecutive) {
        for (; lines->names[lines->count - 1] < (first + access->span) >> shift; lines->count++)
            lines->names[lines->count] = lines->names[0] + lines->count;
        lines->accesses = lines->count;
        if (lines->use == LINE_WRITE && core->machine->cpu.streaming_stores &&
            mask == low_bits(core->machine->cpu.simd_lanes))
            lines->use = LINE_OVERWRITE;
        return;
    }
    FOR_EACH_BIT (lane, mask & (mask - 1)) {
        lines->names[lines->count] = core_lane_address(core, (unsigned)lane) >> shift;
        lines->count += lines->names[lines->count] != lines->names[lines->count - 1];
        lines->accesses++;
    }
}

// A vector of 64-bit values fills two registers.
HOT_INLINE unsigned core_passes(const Core *core, const Op *op) {
    return core->machine->cpu.simd_lanes > 1 && op->is_wide ? 2 : 1;
}

// Whether fetch went the wrong way after this step. Trains the predictor.
HOT_INLINE bool core_mispredicts(Core *core, const Step *step) {
    const CpuSpec *spec = &core->machine->cpu;
    if (!step->op->is_jump)
        return false;
    uint32_t events = core->executor.events;
    bool taken = events & EVENT_TAKEN, guess = taken && spec->predictor == PREDICT_PERFECT;
    if (spec->predictor == PREDICT_TWO_BIT || spec->predictor == PREDICT_HISTORY) {
        uint32_t history = spec->predictor == PREDICT_HISTORY ? core->history : 0;
        uint8_t *counter = &core->predictor[(step->pc ^ history) & (spec->predictor_entries - 1)];
        guess = *counter >= 2;
        *counter = (uint8_t)(taken ? MIN(*counter + 1, 3) : MAX(*counter - 1, 0));
        core->history = core->history << 1 | taken;
    }
    step->counters->count[COUNT_DIVERGENT_BRANCHES] += (events & EVENT_DIVERGED) != 0;
    step->counters->count[COUNT_MISPREDICTIONS] += guess != taken;
    return guess != taken;
}
