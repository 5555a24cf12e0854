// The one executor: what an instruction computes, for every machine. A timing model decides when a
// warp takes its next step, and reads from here what the step did.
#pragma once

#include "sim/exec/block.h"
#include "sim/exec/fault.h"
#include "sim/exec/store_buffer.h"

enum { SCRATCH_ROWS = 4 }; // for each source: the largest is a vector of four

enum { RECENT_REGIONS = 64 };

typedef enum {
    EVENT_TAKEN = 1 << 0,    // some lanes took a branch, call or return
    EVENT_LOOPED = 1 << 1,   // backwards
    EVENT_DIVERGED = 1 << 2, // and others did not
    EVENT_YIELDED = 1 << 3,  // the warp has looped long enough that others should have a turn
    EVENT_RELEASED = 1 << 4, // a barrier let other warps go on
    EVENT_ACCESSED = 1 << 5, // `access` is set
    EVENT_FAULT = 1 << 6,    // `fault` is set, and the block cannot go on
    EVENT_OVERRUN = 1 << 15, // `fault` is set, for the first lane, but a card would go on
} Event;

// The memory that an instruction touched.
typedef struct {
    uint32_t lanes[SPACE_COUNT]; // that went to each space
    uint32_t bytes;              // for each lane
    bool deferred;               // its result comes when the store buffer is committed
    bool consecutive;            // the lanes are neighbours, and so are their addresses
    uint32_t followers;          // lanes whose bytes repeat or follow the lane before's, or fewer
    uint64_t span;               // from the lowest address to the highest, or more
    uint64_t address[MAX_LANES]; // physical; see Region
} Access;

// Called before each change to memory.
typedef void WriteWatcher(void *context, Space space, uint8_t *at, const void *bytes,
                          unsigned size);

// Told when threads of the selected block have waited for each other, just before they go on.
typedef struct SyncWatcher SyncWatcher;
struct SyncWatcher {
    void (*barrier_completes)(SyncWatcher *watcher, unsigned number);
    void (*lanes_meet)(SyncWatcher *watcher, uint32_t lanes); // of the selected warp
};

struct Executor {
    const Plan *plan;
    Block *block;
    Warp *warp;
    uint32_t *banks[BANK_COUNT];
    uint32_t events;
    uint64_t clock;      // what %clock reads
    uint32_t sm;         // and %smid
    StoreBuffer *stores; // where global stores wait; NULL if they take effect at once
    bool results_only;   // nobody reads `access`, so a step need not fill it in
    WriteWatcher *watcher;
    void *watcher_context;
    SyncWatcher *sync_watcher;                    // may be NULL
    const Region *recent_regions[RECENT_REGIONS]; // that addresses led to, by instruction
    Access access;
    Fault fault;
    uint32_t scratch[MAX_SOURCES * SCRATCH_ROWS * MAX_LANES];
};

static inline void executor_init(Executor *x, const Plan *plan) {
    *x = (Executor){.plan = plan};
    x->banks[BANK_LITERALS] = plan->literals;
    x->banks[BANK_SCRATCH] = x->scratch;
}

static inline void executor_select(Executor *x, Block *block, Warp *warp) {
    x->block = block;
    x->warp = warp;
    x->banks[BANK_WARP] = warp_rows(x->plan, warp);
}

static inline const uint32_t *executor_row(const Executor *x, Row row) {
    return x->banks[row.bank] + row.offset;
}

// One lane of a row, and if it is `wide`, of the next as the upper half.
static inline uint64_t executor_value(const Executor *x, Row row, bool wide, size_t lane) {
    const uint32_t *words = executor_row(x, row) + lane;
    return words[0] | (wide ? (uint64_t)words[x->plan->width] << 32 : 0);
}

// Records a fault in one lane of the selected warp, for the caller to add details to.
Fault *executor_fault(Executor *x, const Op *op, FaultKind kind, unsigned lane);

// Describes that fault, as remarks.h asks.
RemarkDescriber executor_diagnose_fault;

// An operand's bits in one lane, or 0 or 1 for a predicate. Slots are as instruction_slots() gives.
uint64_t operand_value(const Plan *plan, const Warp *warp, const Op *op, const OperandSlot *slot,
                       unsigned lane);

// Describes the instruction that a warp is about to execute.
Issue executor_preview(const Executor *x, const Warp *warp);

// Only its pc, lanes, mask and executor; the rest is left as it is.
HOT_INLINE void executor_glance(const Executor *x, const Warp *warp, Issue *issue) {
    issue->pc = warp->pc;
    issue->lanes = warp->active;
    issue->mask = warp->active & warp_predicate(warp, x->plan->ops[warp->pc].guard);
    issue->executor = x;
}

// For executor_step(): the selected warp has come to where diverged lanes may meet.
void executor_reach_join(Executor *x);

// Executes `op`, which is at the selected warp's pc. Returns the lanes that its guard let through.
HOT_INLINE uint32_t executor_step(Executor *x, const Op *op) {
    Warp *warp = x->warp;
    uint32_t mask = warp->active & warp_predicate(warp, op->guard);
    x->events = 0;
    warp->pc++;
    if (mask || op->length > 1)
        op->run(x, op, mask);
    if ((warp->join_count | warp->group_count) && warp->active && x->plan->ops[warp->pc].is_join)
        executor_reach_join(x);
    return mask;
}

// Counts a step that `lanes` were active for, and in which the guard let `mask` through.
HOT_INLINE void count_step(Counters *counters, const Op *op, uint32_t lanes, uint32_t mask) {
    unsigned threads = lanes == UINT32_MAX ? MAX_LANES : count_bits(lanes);
    counters->count[COUNT_INSTRUCTIONS]++;
    counters->count[COUNT_BRANCHES] += op->is_jump;
    counters->count[COUNT_THREAD_INSTRUCTIONS] += threads;
    counters->count[COUNT_FLOPS] +=
        (uint64_t)op->flops * (mask == lanes ? threads : count_bits(mask));
}
