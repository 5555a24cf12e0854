#include "sim/model/endless.h"

#include "isa/flow.h"
#include "sim/exec/control.h"
#include "sim/exec/sharing.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_UNDONE_BYTES = 1 << 20 };

typedef struct {
    uint8_t *at, old;
} Undo;

typedef struct {
    const Plan *plan;
    Executor executor;
    Block *block, *earlier; // the copy that runs, and as it was at the last checkpoint
    uint32_t first, end;    // the warps that run
    uint64_t steps_left;
    bool *visited, *expected; // each pc since the checkpoint, and between the two before
    bool strayed;             // to a pc that was not expected
    Slice slice;              // of the expected instructions
    uint64_t memory_hash, earlier_hash;
    GArray *undo;                  // every change to global memory
    uint32_t loop_pc, loop_thread; // the last backward branch, and who took it
} Probe;

static uint64_t hash_byte(const uint8_t *at, uint8_t value) {
    uint64_t hash = ((uint64_t)(uintptr_t)at << 8 | value) * UINT64_C(0x9E3779B97F4A7C15);
    hash = (hash ^ hash >> 32) * UINT64_C(0xD1B54A32D192ED03);
    return hash ^ hash >> 32;
}

static void watch_write(void *context, Space space, uint8_t *at, const void *bytes, unsigned size) {
    Probe *probe = context;
    for (const uint8_t *value = bytes; size--; at++, value++) {
        if (*at == *value)
            continue;
        probe->memory_hash += hash_byte(at, *value) - hash_byte(at, *at);
        Undo undo = {at, *at};
        if (space == SPACE_GLOBAL)
            g_array_append_val(probe->undo, undo);
    }
}

static bool same_rows(const Plan *plan, const Warp *a, const Warp *b, size_t row, size_t count) {
    return memcmp(warp_row(plan, a, row), warp_row(plan, b, row), count * plan->width * 4) == 0;
}

static bool same_calls(const Plan *plan, const Warp *a, const Warp *b) {
    uint32_t row = plan->layout.call_depth;
    const uint32_t *a_stack = warp_row(plan, a, row), *b_stack = warp_row(plan, b, row);
    for (size_t lane = 0; row && lane < plan->width; lane++)
        for (size_t depth = 0; depth <= a_stack[lane]; depth++)
            if (a_stack[depth * plan->width + lane] != b_stack[depth * plan->width + lane])
                return false;
    return true;
}

static bool same_steering(const Probe *probe, const Warp *a, const Warp *b) {
    const Plan *plan = probe->plan;
    if (a->pc != b->pc || a->active != b->active || a->group_count != b->group_count ||
        memcmp(a->groups, b->groups, a->group_count * sizeof(Group)) != 0)
        return false;
    for (unsigned r = 0; r < plan->kernel->registers; r++)
        if (probe->slice.has[r] && !same_rows(plan, a, b, r, 1))
            return false;
    for (unsigned p = 0; p < plan->kernel->predicates; p++)
        if (probe->slice.has[FIRST_PREDICATE + p] && a->predicates[p] != b->predicates[p])
            return false;
    return same_calls(plan, a, b);
}

static bool has_repeated(const Probe *probe) {
    if (probe->strayed || probe->slice.reads_clock ||
        (probe->slice.reads_memory && probe->memory_hash != probe->earlier_hash))
        return false;
    for (uint32_t w = probe->first; w < probe->end; w++)
        if (!same_steering(probe, block_warp(probe->plan, probe->block, w),
                           block_warp(probe->plan, probe->earlier, w)))
            return false;
    return true;
}

static void take_checkpoint(Probe *probe) {
    const Plan *plan = probe->plan;
    unsigned length = plan->kernel->length;
    memcpy(block_warp(plan, probe->earlier, probe->first),
           block_warp(plan, probe->block, probe->first),
           (probe->end - probe->first) * plan->layout.warp_bytes);
    memcpy(probe->expected, probe->visited, length);
    memset(probe->visited, false, length);
    probe->slice = flow_control_slice(plan->kernel, 0, length - 1, probe->expected, NULL);
    probe->earlier_hash = probe->memory_hash;
    probe->strayed = false;
}

// The parts that are fused to an instruction run with it, and may steer as it may.
static void visit(Probe *probe, uint32_t pc) {
    const Kernel *kernel = probe->plan->kernel;
    do
        probe->visited[pc++] = true;
    while (pc < kernel->length && kernel->code[pc].fused);
}

// Runs each warp until it goes round a loop or has to wait. Fails if none can, or at a limit or
// fault.
static bool run_round(Probe *probe) {
    Executor *x = &probe->executor;
    uint64_t steps_before = probe->steps_left;
    for (uint32_t w = probe->first; w < probe->end; w++) {
        Warp *warp = block_warp(probe->plan, probe->block, w);
        executor_select(x, probe->block, warp);
        for (x->events = 0; warp->active && !(x->events & EVENT_LOOPED); probe->steps_left--) {
            if (!probe->steps_left || probe->undo->len > MOST_UNDONE_BYTES)
                return false;
            uint32_t pc = warp->pc;
            visit(probe, pc);
            probe->strayed |= !probe->expected[pc];
            warp->trips = TRIPS_PER_TURN; // so that every group gets its turn
            uint32_t mask = executor_step(x, &probe->plan->ops[pc]);
            if (x->events & EVENT_FAULT)
                return false;
            if (x->events & EVENT_LOOPED) {
                probe->loop_pc = pc;
                probe->loop_thread = warp->first_thread + lowest_bit(mask);
            }
        }
    }
    return probe->steps_left < steps_before;
}

// Brent's method: compare with a checkpoint, which moves up after 1, 2, 4, ... rounds.
static bool run_until_repeat(Probe *probe) {
    for (uint64_t round = 1; run_round(probe); round++) {
        if (has_repeated(probe))
            return true;
        if (!(round & (round - 1)))
            take_checkpoint(probe);
    }
    return false;
}

typedef enum {
    UNPROVED,
    ENDLESS,
    ENDLESS_IF_ALONE, // it reads memory, and changes global memory
    WAITING,          // it reads memory, and changes none that is global
} Outcome;

static Outcome probe_warps(Probe *probe, const Block *block, uint32_t first, uint32_t end,
                           uint64_t steps) {
    memcpy(probe->block, block, probe->plan->layout.bytes);
    memset(probe->visited, false, probe->plan->kernel->length);
    memset(probe->expected, false, probe->plan->kernel->length);
    probe->first = first;
    probe->end = end;
    probe->steps_left = steps;
    bool repeats = run_until_repeat(probe), changed = probe->undo->len > 0;
    for (unsigned i = probe->undo->len; i--;)
        *g_array_index(probe->undo, Undo, i).at = g_array_index(probe->undo, Undo, i).old;
    g_array_set_size(probe->undo, 0);
    if (!repeats || !probe->slice.reads_memory)
        return repeats ? ENDLESS : UNPROVED;
    return changed ? ENDLESS_IF_ALONE : WAITING;
}

static void report(const Probe *probe, const char *cause, Diagnostics *diagnostics) {
    const Instruction *code = probe->plan->kernel->code, *branch = &code[probe->loop_pc];
    g_autoptr(GString) thread = g_string_new(NULL);
    describe_thread(probe->plan, probe->block, probe->loop_thread, thread);
    program_diagnose(probe->plan->program, diagnostics, DIAG_ENDLESS_LOOP, (Place){branch->line, 0},
                     "endless loop: %s goes back to line %d for ever; %s", thread->str,
                     code[branch->src[0].bits].line, cause);
}

static Outcome probe_blocks(Probe *probe, const GPtrArray *blocks, bool more_can_begin,
                            uint64_t steps) {
    const Plan *plan = probe->plan;
    const Block *first = blocks->pdata[0];
    // One warp alone is much cheaper, and enough unless the loop involves others.
    uint32_t running = block_busiest_warp(plan, first)->first_thread / plan->lanes;
    if (plan->layout.warps > 1 && probe_warps(probe, first, running, running + 1, steps) == ENDLESS)
        return ENDLESS;
    for (unsigned i = 0; i < blocks->len; i++) {
        // Backwards, so that the first block is the one left to report.
        Outcome outcome =
            probe_warps(probe, blocks->pdata[blocks->len - 1 - i], 0, plan->layout.warps, steps);
        if (outcome == ENDLESS)
            return ENDLESS;
        if (outcome == UNPROVED || more_can_begin ||
            (outcome == ENDLESS_IF_ALONE && blocks->len > 1))
            return UNPROVED;
    }
    return WAITING;
}

bool find_endless_loop(const Plan *plan, const GPtrArray *blocks, bool more_can_begin,
                       uint64_t steps, Diagnostics *diagnostics) {
    g_autofree bool *visited = g_new(bool, 2 * (size_t)plan->kernel->length);
    g_autoptr(GArray) undo = g_array_new(false, false, sizeof(Undo));
    char *storage = blocks_allocate(plan, 2);
    if (!storage)
        return false;
    Probe probe = {.plan = plan,
                   .block = (Block *)storage,
                   .earlier = (Block *)(storage + plan->layout.bytes),
                   .visited = visited,
                   .expected = visited + plan->kernel->length,
                   .undo = undo};
    executor_init(&probe.executor, plan);
    probe.executor.watcher = watch_write;
    probe.executor.watcher_context = &probe;

    sharing_begin_trial(plan->memory->sharing);
    Outcome outcome = probe_blocks(&probe, blocks, more_can_begin, steps);
    sharing_end_trial(plan->memory->sharing);
    if (outcome == ENDLESS)
        report(&probe, "all that decides its branches is as it was on an earlier trip",
               diagnostics);
    else if (outcome == WAITING)
        report(&probe, "it waits for a change in memory that no running thread will make",
               diagnostics);
    blocks_free(storage);
    return outcome != UNPROVED;
}
