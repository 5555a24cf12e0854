// Recorded issues, as the close-up views read them.
#pragma once

#include "sim/analysis/peaks.h"
#include "viz/session/session.h"

// The selected unit's recent issues in one launch, oldest first.
typedef struct {
    const Side *side;
    const Launch *launch;
    const Kernel *kernel;
    const Plan *plan; // NULL unless the launch still has threads
    unsigned launch_index;
    const Record *first, *end;
    uint64_t start_cycle; // of the launch
    // Cycle `now` is the one on show: the latest that has been simulated, once any has.
    bool begun;
    uint64_t now;
} History;

History history_of(const Side *side);

// The threads that execute together: a warp, a SIMD vector or one thread.
typedef struct {
    uint64_t block;
    uint32_t first_thread;
} Threads;

static inline Threads record_threads(const Record *record) {
    return (Threads){record->block, record->first_thread};
}

static inline bool threads_equal(Threads a, Threads b) {
    return a.block == b.block && a.first_thread == b.first_thread;
}

// The first level that an access is not known to have missed. A GPU's record knows only of L1.
MemoryLevel record_source(const Machine *machine, const Record *record);

// The latest issue of those threads, before `end`, that writes the register or predicate.
const Record *history_writer(const History *history, const Record *end, Threads threads,
                             unsigned location);
