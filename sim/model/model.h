// What a run needs of a machine's timing model. The rest of this folder is what the models share.
#pragma once

#include "sim/exec/executor.h"
#include "sim/host/archive.h"

// A launch's blocks, or a range of them, for a model to work through.
typedef struct {
    const Plan *plan;
    uint64_t next_block, blocks_done, end_block; // blocks before the range count as done
    uint64_t instructions;                       // that the executor has run
    uint64_t
        extra_issues; // that the machine would need beyond those, where the plan is wider than it
    uint64_t progress_at;  // `instructions` when a block last finished
    Counters *profile;     // for each pc
    Counters unattributed; // what belongs to no instruction
    Fault fault;
} Grid;

static inline bool grid_stopped(const Grid *grid) {
    return grid->blocks_done == grid->end_block || grid->fault.kind != FAULT_NONE;
}

// On a GPU, a scoreboard entry is the cycle in which a register is ready, with the Stall that
// waiting for it counts as in its low bits. The greatest of several entries then gives both.
enum { REASON_BITS = 4 };

// A warp that has begun and not finished. The pointers last until the run next moves.
typedef struct {
    const Block *block;
    const Warp *warp;
    bool current; // on a CPU, the one that the core is running
    // On a GPU, as in an Issue. `ready_cycle` is UINT64_MAX while it is not known.
    unsigned scheduler, slot;
    uint64_t born_cycle, ready_cycle;
    Stall reason;
} WarpState;

typedef struct Model Model;

struct Model {
    unsigned lanes, warp_size; // for the plan
    Observer observer;
    uint64_t pause_cycle;          // that advance() must not go beyond
    uint64_t cycle, visible_cycle; // that it has reached; before which all stores are in memory
    uint64_t departed_blocks; // that finished before `cycle`, but that the grid has yet to count

    void (*begin)(Model *model, Grid *grid);
    // Goes on until the grid stops or has counted at least this many instructions, or until the
    // pause.
    void (*advance)(Model *model, uint64_t instructions);
    // Brings the grid's profile up to date.
    void (*take_stock)(Model *model);
    // Completes the grid's counters.
    void (*end)(Model *model);
    // Lists the blocks that have begun and not finished. Returns whether another can begin first.
    bool (*list_blocks)(Model *model, GPtrArray *blocks);
    void (*list_warps)(const Model *model, unsigned unit, GArray *warps);
    // Optional. The BufferedAccess * that a pause leaves uncommitted, in order of effect.
    const Log *(*pending_stores)(Model *model);
    // When restoring, the model has begun the snapshot's launch, if that was in one.
    void (*archive)(Model *model, Archive *archive);
    void (*free)(Model *model);
};

Model *cpu_new(const Machine *machine, const RunOptions *options);
Model *gpu_new(const Machine *machine, const RunOptions *options);

// Computes results only, as fast as it can, and counts the instructions that `timed` would issue.
Model *untimed_new(const Model *timed);
