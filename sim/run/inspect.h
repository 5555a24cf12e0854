// Pausing a run at a cycle, looking inside it, and taking it back. For runs with exact timing only.
// Cycles count as in an Issue; "at cycle c" means after every issue before c.
#pragma once

#include "sim/model/model.h"
#include "sim/run/run.h"

// As run_advance(), but never beyond that cycle. Pausing changes nothing that follows.
RunState run_advance_to(Run *run, uint64_t cycle, uint64_t instructions, Diagnostics *diagnostics);

uint64_t run_cycle(const Run *run);

// Stores issued before this cycle are in run_array(); on a GPU, later ones are still on their way.
uint64_t run_visible_cycle(const Run *run);

// Lets those stores, and the results of atomics, take effect for a look. Before the run moves
// again, give what this returns to run_hide_stores().
GByteArray *run_show_stores(Run *run);
void run_hide_stores(Run *run, GByteArray *overwritten);

// Between two launches, begins the second, so that its first warps can be looked at.
void run_open_launch(Run *run);

const Memory *run_memory(const Run *run);

// Instructions that the executor has run, which is what replaying costs.
uint64_t run_steps(const Run *run);

// Needs a run with one host thread.
void run_set_observer(Run *run, Observer observer);

// The threads that a warp operation spans.
unsigned run_warp_size(const Run *run);

// The launch in progress, or NULL between launches.
const Grid *run_grid(const Run *run);

// Its blocks that have finished by now. The grid's own count lags on a GPU.
uint64_t run_blocks_done(const Run *run);

// That block of it, or NULL unless it has begun and not finished.
const Block *run_find_block(const Run *run, uint64_t index);

// Replaces the list's contents with a unit's warps, as WarpState.
void run_list_warps(const Run *run, unsigned unit, GArray *warps);

// The totals so far. A stall is counted when it ends, so mid-launch they fall short of the slots.
Counters run_counters(Run *run);

// The same for one instruction, as of the last call of run_counters().
Counters run_profile(const Run *run, unsigned kernel, unsigned pc);

// A snapshot needs a run that run_advance() last moved, and restores into any run of the same job,
// machine and options.
Snapshot *run_save(Run *run, PageStore *store);
void run_restore(Run *run, const Snapshot *snapshot);
