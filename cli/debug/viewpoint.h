// A paused run as one thread sees it.
#pragma once

#include "sim/analysis/wording.h"
#include "sim/run/inspect.h"

typedef struct {
    unsigned launch;
    uint64_t block;
    uint32_t thread; // within the block
} ThreadId;

typedef enum { THREAD_UNBORN, THREAD_LIVE, THREAD_EXITED } Life;

// The pointers last until the run next moves.
typedef struct {
    const Program *program;
    const Launch *launch;
    const Kernel *kernel;
    const Memory *memory;
    const Plan *plan;          // NULL unless its launch is running
    const Block *block;        // NULL unless that is running
    const StoreBuffer *stores; // that it sees, but that are not yet in memory; may be NULL
    unsigned warp_size;
    ThreadId id;
    Life life;
    // While its block is running:
    const Warp *warp;
    unsigned lane;
    // While it lives. One that waits at a barrier is at that barrier.
    uint32_t pc, wait;
    bool active;
} Viewpoint;

Viewpoint viewpoint_of(const Run *run, ThreadId id);

// The first active lane of the warp that an executor has selected, at that instruction.
Viewpoint viewpoint_of_issue(const Issue *issue);

// Changes to another thread of the same block.
void viewpoint_turn(Viewpoint *view, uint32_t thread);

uint32_t viewpoint_warp_start(const Viewpoint *view); // the first thread of its warp

// Why a thread that does not live has nothing to show, and what to do about it.
const char *viewpoint_absence(const Viewpoint *view);

unsigned viewpoint_depth(const Viewpoint *view); // of calls

// Where it is in a frame: 0 is the innermost, and the others are at their calls.
uint32_t viewpoint_frame_pc(const Viewpoint *view, unsigned frame);

Words words_place(Dim3 size, uint64_t index);            // "5" or "(1, 2)"
Words words_thread(const Program *program, ThreadId id); // "thread 5 of block 2"
