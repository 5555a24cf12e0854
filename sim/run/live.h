// A run that grows while a host program drives it. Memory comes and goes, and launches arrive one
// at a time on a machine whose caches persist. They add up to an ordinary Program and Run, so that
// reports, findings and profiles need know nothing of this.
#pragma once

#include "sim/check/checker.h"
#include "sim/exec/sharing.h"
#include "sim/run/run.h"

typedef struct Live Live;

// `file` names the program until it has a source.
Live *live_new(const char *file, const Machine *machine, const RunOptions *options);
void live_free(Live *live);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Live, live_free)

Run *live_run(const Live *live);

// As RunOptions.observer, for one that needs the program. Call it before anything is added but
// sources.
void live_observe(Live *live, Observer observer);

// See Memory. Call it after live_observe().
void live_explain_strays(Live *live, StrayExplainer *explain);

// For program_add_source(). Its arrays are the memory that is mapped now, by rising address, among
// holes that have no name or elements.
Program *live_program(const Live *live);

// Makes `data`, which stays the caller's, the memory at array->address. The array's name is copied.
// Mappings must not overlap. Like all below, this is for between launches.
void live_map(Live *live, const Array *array, void *data);
void live_unmap(Live *live, uint64_t address);

// Says that host code can touch the mapping at that address too. The first call's `host` is kept.
void live_share(Live *live, uint64_t address, SharingHost host);

// Gives the mapped array at array->address that name, type and shape.
void live_describe(Live *live, const Array *array);

// For --check; without it, these do nothing. Each range lies within one mapping, and a new mapping
// counts as written.
void live_set_written(Live *live, uint64_t address, uint64_t bytes, bool written);
void live_copy_written(Live *live, uint64_t to, uint64_t from, uint64_t bytes);
void live_watch_accesses(Live *live, AccessWatcher *watcher, void *context);

// Reports what is unwritten among bytes that the host copies back at that line.
void live_check_output(Live *live, uint64_t address, uint64_t bytes, int line,
                       Diagnostics *diagnostics);

// Takes over what the kernel points to. Returns its number, for a Launch.
unsigned live_add_kernel(Live *live, const Kernel *kernel);

// Takes over the launch's constants. If the machine accepts it, call run_advance() until that is no
// longer RUN_GOING; the launch's times are then the result's last.
bool live_launch(Live *live, const Launch *launch, Diagnostics *diagnostics);

// After live_launch() of machine code, offers the same launch from PTX, which runs instead if it
// faults; see scout.h. `spare` must last until the launch ends, and then holds the one that did not
// run, whose constants are the caller's.
void live_scout(Live *live, Launch *spare);

// Replaces what the last launch cost besides its kernel, which depends on what it queued behind.
void live_set_launch_seconds(Live *live, double seconds);

// Adds a copy to the result, and returns the time that it takes.
double live_copy(Live *live, bool to_gpu, uint64_t bytes, bool pinned);

// The same for data whose time the caller has worked out. Untimed, it takes none.
double live_move(Live *live, bool to_gpu, uint64_t bytes, double seconds);

// Replaces the total time, which is otherwise a plain sum, where streams have overlapped.
void live_set_total_seconds(Live *live, double seconds);
