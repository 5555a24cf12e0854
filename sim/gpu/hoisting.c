#include "sim/gpu/hoisting.h"

#include <string.h>

enum { SHORT_LOOP_INSTRUCTIONS = 32 }; // a CUDA kernel's is unrolled even if it has no loads

// Loads that can start together.
typedef struct {
    unsigned count, last_pc;
    unsigned spaces;             // a bit for each that they may read
    bool loaded[LOCATION_COUNT]; // the registers and predicates that depend on them
} LoadGroup;

static bool is_plain_load(const Op *op) {
    return op->instruction->opcode == OP_LD && !op->instruction->is_volatile;
}

static unsigned spaces_of(const Op *op) {
    return op->space == SPACE_GENERIC ? ~0U : 1U << op->space;
}

static bool depends_on(const LoadGroup *group, const Op *op) {
    Uses uses = instruction_uses(op->instruction);
    for (unsigned i = 0; i < uses.read_count; i++)
        if (group->loaded[uses.reads[i]])
            return true;
    return false;
}

static void follow(LoadGroup *group, const Op *op) {
    Uses uses = instruction_uses(op->instruction);
    bool loaded = is_plain_load(op) || depends_on(group, op);
    bool guarded = op->instruction->guard.kind != OPERAND_NONE; // some lanes keep what they had
    for (unsigned i = 0; i < uses.write_count && (loaded || !guarded); i++)
        group->loaded[uses.writes[i]] = loaded;
}

// No load moves past a branch, a barrier or a store that might change what it reads.
static bool is_fence(const Op *op, unsigned spaces) {
    return op->timing == TIMING_CONTROL ||
           (op->timing == TIMING_MEMORY && !is_plain_load(op) && (spaces_of(op) & spaces));
}

static void hoist_in_straight_code(const Plan *plan, const Pacing *pacing, const bool *is_target,
                                   unsigned most, Hoisting *hoisting) {
    LoadGroup group = {0};
    for (unsigned pc = 0; pc < plan->kernel->length; pc++) {
        const Op *op = &plan->ops[pc];
        bool loads = is_plain_load(op) && !pacing[pc].needs_unit;
        if (group.count && (is_target[pc] || is_fence(op, group.spaces) ||
                            (loads && (group.count == most || depends_on(&group, op)))))
            group = (LoadGroup){0};
        if (loads) {
            hoisting[group.last_pc].hoisted |= group.count++ > 0;
            group.last_pc = pc;
            group.spaces |= spaces_of(op);
        }
        follow(&group, op);
    }
}

// Straight code, from `head` up to the branch back.
typedef struct {
    const Op *head, *branch;
} Loop;

// The loop's last instruction that writes the operand, or NULL.
static const Instruction *writer_of(Loop loop, Operand operand) {
    int location = operand_location(&operand);
    if (location < 0)
        return NULL;
    for (const Op *op = loop.branch; op-- > loop.head;) {
        Uses uses = instruction_uses(op->instruction);
        for (unsigned i = 0; i < uses.write_count; i++)
            if (uses.writes[i] == location)
                return op->instruction;
    }
    return NULL;
}

static bool steps_by_constant(const Instruction *step) {
    return step && (step->opcode == OP_ADD || step->opcode == OP_SUB) &&
           step->timing == TIMING_INTEGER && step->guard.kind == OPERAND_NONE &&
           step->src[0].kind == OPERAND_REGISTER && step->src[0].index == step->dst[0].index &&
           step->src[1].kind == OPERAND_IMMEDIATE;
}

// Whether it ends by comparing a counter with a limit, so that its rounds are known on entry.
static bool is_counted(Loop loop) {
    const Instruction *test = writer_of(loop, loop.branch->instruction->guard);
    if (!test || test->opcode != OP_SETP)
        return false;
    const Instruction *left = writer_of(loop, test->src[0]), *right = writer_of(loop, test->src[1]);
    return !(left && right) && steps_by_constant(left ? left : right);
}

// Whether a round's loads can start before the last round's have ended: nothing is stored, and no
// address depends on what any round has loaded.
static bool rounds_can_overlap(Loop loop) {
    LoadGroup group = {0}, before;
    for (unsigned round = 0; round < LOCATION_COUNT; round++) {
        before = group;
        for (const Op *op = loop.head; op < loop.branch; op++) {
            if (is_fence(op, ~0U) || (is_plain_load(op) && depends_on(&group, op)))
                return false;
            follow(&group, op);
        }
        if (memcmp(before.loaded, group.loaded, sizeof group.loaded) == 0)
            return true;
    }
    return false;
}

static void unroll_loop(const GpuSpec *gpu, const Plan *plan, const bool *is_target,
                        unsigned branch, Hoisting *hoisting) {
    unsigned head = (unsigned)plan->kernel->code[branch].src[0].bits, loads = 0;
    for (unsigned pc = head; pc < branch; pc++) {
        const Op *op = &plan->ops[pc];
        if (is_target[pc + 1] || op->timing == TIMING_CONTROL || op->is_atomic)
            return;
        loads += is_plain_load(op);
    }
    Loop loop = {&plan->ops[head], &plan->ops[branch]};
    bool is_short = plan->kernel->is_cuda && branch - head <= SHORT_LOOP_INSTRUCTIONS;
    unsigned rounds = loads      ? MIN(gpu->unrolled_rounds, gpu->hoisted_loads / loads)
                      : is_short ? gpu->unrolled_rounds
                                 : 0;
    if (rounds < 2 || !is_counted(loop))
        return;
    hoisting[branch].rounds = (uint8_t)rounds;
    if (rounds_can_overlap(loop))
        for (unsigned pc = head; pc < branch; pc++)
            hoisting[pc].rounds = is_plain_load(&plan->ops[pc]) ? (uint8_t)rounds : 0;
}

Hoisting *hoisting_find(const GpuSpec *gpu, const Plan *plan, const Pacing *pacing) {
    const Kernel *kernel = plan->kernel;
    if (gpu->hoisted_loads == 1 || kernel->machine_code)
        return NULL;
    g_autofree bool *is_target = g_new0(bool, kernel->length);
    for (const Instruction *at = kernel->code; at < kernel->code + kernel->length; at++)
        if (at->opcode == OP_BRA || at->opcode == OP_CALL)
            is_target[at->src[0].bits] = true;

    Hoisting *hoisting = g_new0(Hoisting, kernel->length);
    hoist_in_straight_code(plan, pacing, is_target, gpu->hoisted_loads, hoisting);
    for (unsigned pc = 0; pc < kernel->length; pc++)
        if (kernel->code[pc].opcode == OP_BRA && kernel->code[pc].src[0].bits < pc)
            unroll_loop(gpu, plan, is_target, pc, hoisting);
    return hoisting;
}
