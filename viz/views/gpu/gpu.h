// The GPU view's parts, and the picture of an SM that they all draw from.
#pragma once

#include "viz/views/parts.h"
#include "viz/views/registers.h"

typedef struct {
    int zoom; // each step out halves the width of a cycle
} GpuState;

// One of an SM's places for a warp.
typedef struct {
    const WarpState *state; // NULL if it holds none now
    const Record *latest;   // issue from there, perhaps by a warp that has gone
    Threads threads;        // of the warp that is there, or last was
} Seat;

typedef struct {
    History history;
    const GpuSpec *gpu;
    GArray *warps; // of WarpState
    unsigned block_warps, seat_count;
    Seat *seats;
    const Seat *subject; // the selected warp, or else the oldest; NULL if none is
    unsigned blocks_here;
    uint64_t blocks, blocks_done; // of the whole launch
    const IssueSite *fault;       // if it is this SM's
} GpuScene;

GpuScene gpu_scene(const Side *side);
void gpu_scene_clear(GpuScene *scene);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GpuScene, gpu_scene_clear)

static inline unsigned seat_slot(const GpuScene *scene, const Seat *seat) {
    return (unsigned)(seat - scene->seats);
}

// What the seat's warp issued in this very cycle, or NULL.
const Record *seat_issue(const GpuScene *scene, const Seat *seat);

// What a scheduler issued in this very cycle, or NULL.
const Record *scheduler_issue(const GpuScene *scene, unsigned scheduler);

void select_warp(Side *side, Threads threads);

// A warp's wait for an instruction's operands.
typedef struct {
    Threads threads;
    uint32_t pc;
    Stall reason;
    uint64_t ready_cycle;
    const Record *before; // the history up to here is what it may be waiting for
} Delay;

// Why a ready instruction is held back when its scheduler has nothing else to issue.
Stall busy_stall(const Instruction *instruction);

// "A[96..127] from DRAM", "r0 from mad.s32", "the rest of its block".
Words words_awaited(const GpuScene *scene, Delay delay);
Words words_load(const GpuScene *scene, const Record *load, uint64_t done_cycle);

// "warp 3", with "of block 2" if the SM has several.
Words words_warp(const GpuScene *scene, Threads threads);

// Blocks that an SM holds, in the order of their places. Returns how many.
unsigned list_blocks(const GArray *warps, uint64_t now, uint64_t *blocks);
enum { MOST_BLOCKS = 64 };

void gpu_draw_chip(Ui *ui, Box box, const GpuScene *scene);
void gpu_draw_chart(Ui *ui, Box box, const GpuScene *scene);
void gpu_draw_warp(Ui *ui, Box box, const GpuScene *scene);

// The height at which the chart would have nothing to gain from more.
double gpu_chart_height(const GpuScene *scene);

void gpu_write_caption(const GpuScene *scene, GString *out);
void gpu_say_issue(const GpuScene *scene, const Record *record, GString *out);
