#include "sim/model/estimate.h"

#include <math.h>

enum {
    SAMPLES = 8,
    SEGMENTS_PER_BUDGET = 12,
    MARKS_PER_SEGMENT = 4,
    ISSUES_PER_HARMLESS_WAIT = 8,
    WAVES_TO_WARM_UP = 4
};

#define AGREEMENT 0.01

uint64_t estimate_budget(const Machine *machine) {
    if (machine->arch == ARCH_GPU)
        return 24000000;
    bool simple = machine->cpu.pipeline != PIPELINE_SUPERSCALAR && machine->cpu.simd_lanes == 1;
    return simple ? 120000000 : 36000000;
}

bool estimate_allowed(const Kernel *kernel) {
    bool loops = false, listens = false;
    for (uint32_t pc = 0; pc < kernel->length; pc++) {
        const Instruction *at = &kernel->code[pc];
        bool atomic = opcode_info(at->opcode)->section == SECTION_ATOMIC;
        bool shared = at->symbol != NO_SYMBOL && kernel->symbols[at->symbol].kind == SYMBOL_SHARED;
        loops |= at->opcode == OP_BRA && instruction_target(at) <= pc;
        listens |= at->may_spin || (!shared && (at->is_volatile || (atomic && at->dst[0].kind)));
    }
    return !(loops && listens);
}

static uint64_t scaled(uint64_t count, double ratio) {
    return (uint64_t)llround((double)count * ratio);
}

// Gives each untimed instruction the counts that it had, for each issue, when it was `measured`.
// Returns the slots that they then take.
static uint64_t fill_profile(Counters *profile, const Counters *measured, unsigned length) {
    uint64_t slots = 0;
    for (unsigned pc = 0; pc < length; pc++) {
        uint64_t issues = profile[pc].count[COUNT_INSTRUCTIONS],
                 seen = measured[pc].count[COUNT_INSTRUCTIONS];
        double ratio = seen ? (double)issues / (double)seen : 0;
        for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
            if (counter_needs_timing(counter))
                profile[pc].count[counter] = scaled(measured[pc].count[counter], ratio);
        slots += issues;
        for (Stall stall = 0; stall < STALL_COUNT; stall++)
            slots += profile[pc].stalls[stall] = scaled(measured[pc].stalls[stall], ratio);
    }
    return slots;
}

// Makes an untimed grid's counters those of one that took `cycles`, with every slot accounted for.
static Counters extrapolate(const Grid *untimed, const Counters *measured, const Counters *whole,
                            double cycles) {
    unsigned length = untimed->plan->kernel->length;
    uint64_t issues = untimed->instructions + untimed->extra_issues;
    uint64_t width = whole->count[COUNT_SLOTS] / whole->count[COUNT_CYCLES];
    Counters added = {0};
    added.count[COUNT_CYCLES] = MAX((uint64_t)llround(cycles), divide_up(issues, width));
    added.count[COUNT_SLOTS] = added.count[COUNT_CYCLES] * width;
    added.count[COUNT_WARP_CYCLES] =
        scaled(whole->count[COUNT_WARP_CYCLES],
               (double)added.count[COUNT_CYCLES] / (double)whole->count[COUNT_CYCLES]);

    uint64_t stalls = fill_profile(untimed->profile, measured, length) - issues;
    uint64_t room = added.count[COUNT_SLOTS] - issues;
    double shrink = stalls > room ? (double)room / (double)stalls : 1;
    for (Counters *at = untimed->profile; at < untimed->profile + length; at++)
        for (Stall stall = 0; stall < STALL_COUNT; stall++)
            room -= at->stalls[stall] = MIN(scaled(at->stalls[stall], shrink), room);
    added.stalls[STALL_IDLE] = room;
    return added;
}

typedef struct {
    uint64_t cycle, instructions, block;
    uint64_t skipped; // before this mark
} Mark;

void sampler_init(Sampler *sampler, uint64_t wave, uint64_t budget, uint64_t exact) {
    uint64_t segment = divide_up(budget, SEGMENTS_PER_BUDGET);
    exact = MAX(exact, 2 * segment);
    *sampler = (Sampler){.wave = wave,
                         .least_blocks = wave,
                         .segment = segment,
                         .budget = budget,
                         .first_skip = exact,
                         .next_mark = exact / 2,
                         .samples_left = SAMPLES,
                         .marks = g_array_new(false, false, sizeof(Mark))};
}

void sampler_clear(Sampler *sampler) {
    if (sampler->marks)
        g_array_unref(sampler->marks);
    g_free(sampler->baseline);
    *sampler = (Sampler){.next_mark = UINT64_MAX};
}

// The first wave finds the caches empty. If it is waiting for memory, it can take twice as long as
// the next, and says nothing about it.
static bool is_cold(const Sampler *sampler, const Grid *grid) {
    if (grid->blocks_done >= sampler->wave / 2)
        return false;
    Counters sum = {0};
    for (unsigned pc = 0; pc < grid->plan->kernel->length; pc++)
        counters_add(&sum, &grid->profile[pc]);
    return sum.stalls[STALL_MEMORY] > sum.count[COUNT_INSTRUCTIONS] / ISSUES_PER_HARMLESS_WAIT;
}

// Spreads the samples that the budget allows over the blocks that are left. The last is at least
// half a wave, so that blocks are seen to replace each other after every skip.
static uint64_t blocks_to_skip(Sampler *sampler, const Grid *grid, uint64_t skipped) {
    uint64_t wave = sampler->wave, left = grid->end_block - grid->next_block;
    double block_instructions = (double)(grid->instructions + skipped) / (double)grid->next_block;
    // A sample opens with an old wave and then a cold one, so it needs more if the budget allows.
    bool affords_warming =
        WAVES_TO_WARM_UP * (double)wave * block_instructions <= (double)sampler->budget;
    sampler->least_blocks = affords_warming ? WAVES_TO_WARM_UP * wave : wave;
    uint64_t sample = round_up((uint64_t)((double)sampler->segment / block_instructions) + 1, wave);
    sample = MAX(sample, sampler->least_blocks);
    double affordable = (double)sampler->budget / ((double)sample * block_instructions);
    sampler->samples_left = (unsigned)CLAMP(affordable, 1, sampler->samples_left);
    uint64_t stride = left / sampler->samples_left + (sampler->samples_left == 1 ? wave / 2 : 0);
    sampler->samples_left--;
    return stride > sample ? (stride - sample) / wave * wave : 0;
}

uint64_t sampler_mark(Sampler *sampler, const Grid *grid, uint64_t cycle, uint64_t skipped) {
    if (grid->end_block - grid->blocks_done < sampler->wave) {
        sampler->next_mark = UINT64_MAX; // the rest is the tail
        return 0;
    }
    sampler->next_mark = grid->instructions + divide_up(sampler->segment, MARKS_PER_SEGMENT);
    if (is_cold(sampler, grid))
        return 0;
    Mark mark = {cycle, grid->instructions, grid->next_block, skipped};
    g_array_append_val(sampler->marks, mark);
    if (!sampler->baseline)
        sampler->baseline = g_memdup2(grid->profile, grid->plan->kernel->length * sizeof(Counters));
    if (!sampler->samples_left || sampler->marks->len < 2 ||
        grid->instructions < sampler->first_skip ||
        grid->instructions - sampler->sample_instructions < sampler->segment ||
        grid->next_block - sampler->sample_block < sampler->least_blocks)
        return 0;
    uint64_t skip = blocks_to_skip(sampler, grid, skipped);
    sampler->sample_block = grid->next_block + skip;
    sampler->sample_instructions = grid->instructions;
    return skip;
}

typedef struct {
    uint64_t cycles, instructions;
} Cost;

// After a skip, caches lack what the skipped blocks would have left there. So only a sample's
// second half counts, if that holds a whole wave.
static Cost sample_cost(const Mark *skip, const Mark *last, uint64_t wave) {
    const Mark *middle = skip + (last - skip) / 2;
    const Mark *first = middle > skip && last->block - middle->block >= wave ? middle : skip;
    return (Cost){last->cycle - first->cycle, last->instructions - first->instructions};
}

// Each skip is charged at the rate of the samples on either side of it.
static double skipped_cycles(const Sampler *sampler, uint64_t skipped_in_all) {
    const Mark *first = &g_array_index(sampler->marks, Mark, 0), *end = first + sampler->marks->len;
    Cost before = {0, 0};
    double cycles = 0;
    for (const Mark *at = first; at < end; at++) {
        uint64_t skipped = at + 1 < end ? at[1].skipped : skipped_in_all;
        if (skipped == at->skipped)
            continue;
        const Mark *last = at;
        while (last + 1 < end && last[1].skipped == skipped)
            last++;
        if (!at->skipped)
            before = (Cost){at->cycle - first->cycle, at->instructions - first->instructions};
        Cost after = sample_cost(at, last, sampler->wave);
        cycles += (double)(skipped - at->skipped) * (double)(before.cycles + after.cycles) /
                  (double)(before.instructions + after.instructions);
        before = after;
    }
    return cycles;
}

void sampler_finish(const Sampler *sampler, Grid *timed, const Grid *untimed) {
    unsigned length = timed->plan->kernel->length;
    g_autofree Counters *steady = g_memdup2(timed->profile, length * sizeof(Counters));
    for (unsigned pc = 0; pc < length; pc++)
        counters_subtract(&steady[pc], &sampler->baseline[pc]);
    double cycles = skipped_cycles(sampler, untimed->instructions + untimed->extra_issues);
    Counters added = extrapolate(untimed, steady, &timed->unattributed, cycles);
    counters_add(&timed->unattributed, &added);
    for (unsigned pc = 0; pc < length; pc++)
        counters_add(&timed->profile[pc], &untimed->profile[pc]);
}

typedef struct {
    bool agrees;
    uint64_t issues;
    Counters unattributed, profile[];
} Repeat;

static GBytes *launch_key(const Program *program, const Launch *launch) {
    GByteArray *key = g_byte_array_new();
    g_byte_array_append(key, (const uint8_t *)&launch->kernel, sizeof launch->kernel);
    g_byte_array_append(key, (const uint8_t *)&launch->grid, sizeof launch->grid);
    g_byte_array_append(key, (const uint8_t *)&launch->block, sizeof launch->block);
    const Kernel *kernel = &program->kernels[launch->kernel];
    for (unsigned i = 0; i < kernel->argument_count; i++)
        g_byte_array_append(key, (const uint8_t *)&launch->arguments[i].array, sizeof(int));
    g_byte_array_append(key, (const uint8_t *)launch->constants,
                        kernel->slot_count * sizeof(uint64_t));
    return g_byte_array_free_to_bytes(key);
}

static Repeat *find_repeat(Repeats *repeats, const Program *program, const Launch *launch) {
    g_autoptr(GBytes) key = launch_key(program, launch);
    return g_hash_table_lookup(repeats, key);
}

static bool close_to(uint64_t a, uint64_t b) {
    return fabs((double)a - (double)b) <= AGREEMENT * (double)b;
}

Repeats *repeats_new(void) {
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                                 g_free);
}

void repeats_record(Repeats *repeats, const Grid *timed) {
    const Plan *plan = timed->plan;
    const Repeat *last = find_repeat(repeats, plan->program, plan->launch);
    // One that has run only once may never run again, so its profile is not yet worth its memory.
    unsigned length = last ? plan->kernel->length : 0;
    Repeat *repeat = g_malloc0(sizeof(Repeat) + length * sizeof(Counters));
    repeat->agrees = last && close_to(timed->unattributed.count[COUNT_CYCLES],
                                      last->unattributed.count[COUNT_CYCLES]);
    repeat->unattributed = timed->unattributed;
    for (unsigned pc = 0; pc < length; pc++) {
        repeat->profile[pc] = timed->profile[pc];
        repeat->issues += timed->profile[pc].count[COUNT_INSTRUCTIONS];
    }
    g_hash_table_insert(repeats, launch_key(plan->program, plan->launch), repeat);
}

bool repeats_agree(Repeats *repeats, const Program *program, const Launch *launch) {
    const Repeat *repeat = find_repeat(repeats, program, launch);
    return repeat && repeat->agrees;
}

// If the data has changed the amount of work, this launch is scaled and the next is timed again.
void repeats_apply(Repeats *repeats, Grid *untimed) {
    Repeat *repeat = find_repeat(repeats, untimed->plan->program, untimed->plan->launch);
    uint64_t issues = untimed->instructions + untimed->extra_issues;
    double cycles =
        (double)repeat->unattributed.count[COUNT_CYCLES] * (double)issues / (double)repeat->issues;
    untimed->unattributed = extrapolate(untimed, repeat->profile, &repeat->unattributed, cycles);
    repeat->agrees = close_to(issues, repeat->issues);
}
