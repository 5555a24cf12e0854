// A model with no timing. It always runs 32 lanes at a time, whatever the machine's width, since
// results do not depend on that.
#include "sim/model/turns.h"

typedef struct {
    Model model;
    unsigned machine_lanes;
    Grid *grid;
    Executor executor;
    Turns turns;
    bool has_work;
} Untimed;

// How many of the machine's narrower warps have a lane in the mask.
HOT_INLINE unsigned warps_touched(uint32_t mask, unsigned lanes) {
    if (mask == UINT32_MAX)
        return MAX_LANES >> lowest_bit(lanes);
    if (lanes == MAX_LANES)
        return 1;
    for (unsigned by = 1; by < lanes; by *= 2)
        mask |= mask >> by;
    return count_bits(mask & (uint32_t)(UINT32_MAX / low_bits(lanes)));
}

// Counts `times` steps with the same lanes.
HOT_INLINE void count_steps(Untimed *untimed, uint32_t pc, uint32_t lanes, uint32_t mask,
                            uint64_t times) {
    Grid *grid = untimed->grid;
    const Op *op = &grid->plan->ops[pc];
    uint64_t *count = grid->profile[pc].count;
    uint64_t issues = times * warps_touched(lanes, untimed->machine_lanes);
    count[COUNT_INSTRUCTIONS] += issues;
    count[COUNT_BRANCHES] += op->is_jump ? issues : 0;
    count[COUNT_THREAD_INSTRUCTIONS] += times * count_bits(lanes);
    count[COUNT_FLOPS] += times * op->flops * count_bits(mask);
    grid->extra_issues += issues - times;
}

static void untimed_advance(Model *model, uint64_t instructions) {
    Untimed *untimed = (Untimed *)model;
    Grid *grid = untimed->grid;
    Executor *x = &untimed->executor;
    const Op *ops = grid->plan->ops;
    // Most steps are of a whole warp, so those are only tallied as they go.
    g_autofree uint64_t *whole_steps = g_new0(uint64_t, grid->plan->kernel->length);
    bool has_work = untimed->has_work;
    while (has_work && grid->instructions < instructions) {
        uint32_t pc = x->warp->pc, lanes = x->warp->active;
        x->clock = grid->instructions++;
        uint32_t mask = executor_step(x, &ops[pc]);
        if (mask == UINT32_MAX)
            whole_steps[pc]++;
        else
            count_steps(untimed, pc, lanes, mask, 1);
        has_work = turns_follow_step(&untimed->turns, grid, x);
    }
    untimed->has_work = has_work;
    for (uint32_t pc = 0; pc < grid->plan->kernel->length; pc++)
        if (whole_steps[pc])
            count_steps(untimed, pc, UINT32_MAX, UINT32_MAX, whole_steps[pc]);
}

static void untimed_begin(Model *model, Grid *grid) {
    Untimed *untimed = (Untimed *)model;
    untimed->grid = grid;
    executor_init(&untimed->executor, grid->plan);
    untimed->executor.results_only = true;
    untimed->has_work = turns_next(&untimed->turns, grid, &untimed->executor, false);
}

static void untimed_end(Model *model) {
    turns_clear(&((Untimed *)model)->turns);
}

static bool untimed_list_blocks(Model *model, GPtrArray *blocks) {
    Untimed *untimed = (Untimed *)model;
    return turns_list_blocks(&untimed->turns, untimed->grid, blocks);
}

static void untimed_free(Model *model) {
    g_free(model);
}

Model *untimed_new(const Model *timed) {
    Untimed *untimed = g_new0(Untimed, 1);
    untimed->model = (Model){.lanes = MAX_LANES,
                             .warp_size = timed->warp_size,
                             .begin = untimed_begin,
                             .advance = untimed_advance,
                             .end = untimed_end,
                             .list_blocks = untimed_list_blocks,
                             .free = untimed_free};
    untimed->machine_lanes = timed->lanes;
    return &untimed->model;
}
