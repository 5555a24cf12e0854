// Removes the branches that ptxas would: to the next step, over another branch, to an exit, and
// over a few steps that can be guarded instead.
#include "isa/ptx/compile/passes.h"

enum { MOST_GUARDED_ISSUES = 7 };

static uint32_t target_of(const Step *branch) {
    return (uint32_t)branch->code.src[0].bits;
}

static bool is_branch(const Step *step) {
    return step->code.opcode == OP_BRA;
}

static uint32_t *count_branches_to_labels(const Routine *routine) {
    uint32_t *counts = g_new0(uint32_t, routine->label_count + 1);
    for (unsigned i = 0; i < routine->steps->len; i++)
        if (is_branch(routine_step(routine, i)))
            counts[target_of(routine_step(routine, i))]++;
    return counts;
}

// The first step from `index` on that does something. A routine ends with one.
static uint32_t skip_labels(const Routine *routine, uint32_t index) {
    while (index + 1 < routine->steps->len && routine_step(routine, index)->code.opcode == OP_NOP)
        index++;
    return index;
}

static void shorten_branch(Routine *routine, uint32_t index, const uint32_t *places) {
    Step *branch = routine_step(routine, index);
    uint32_t landing = skip_labels(routine, places[target_of(branch)]);
    const Step *there = routine_step(routine, landing);
    if (index + 1 == routine->steps->len)
        return;
    Step *next = routine_step(routine, index + 1);
    if (landing == skip_labels(routine, index + 1)) {
        step_remove(branch);
    } else if (step_is_guarded(branch) && step_leaves(next) && !step_is_guarded(next) &&
               landing == skip_labels(routine, index + 2)) {
        next->code.guard = branch->code.guard;
        next->code.guard.negated ^= true;
        next->code.line = branch->code.line;
        step_remove(branch);
    } else if (!step_is_guarded(there) && (is_branch(there) || there->code.opcode == OP_EXIT)) {
        branch->code.opcode = there->code.opcode;
        branch->code.src[0] = there->code.src[0];
    }
}

static void remove_unreachable(Routine *routine) {
    g_autofree uint32_t *counts = count_branches_to_labels(routine);
    bool reached = true;
    for (unsigned i = 1; i < routine->steps->len; i++) {
        Step *step = routine_step(routine, i);
        reached |= step->label && counts[step->label];
        if (!reached || (step->label && !counts[step->label]))
            step_remove(step);
        reached &= !step_leaves(step) || step_is_guarded(step);
    }
    routine_compact(routine);
}

void routine_simplify_branches(Routine *routine) {
    g_autofree uint32_t *places = g_new0(uint32_t, routine->label_count + 1);
    for (unsigned round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < routine->steps->len; i++)
            places[routine_step(routine, i)->label] = i;
        for (uint32_t i = 0; i < routine->steps->len; i++)
            if (is_branch(routine_step(routine, i)))
                shorten_branch(routine, i, places);
        remove_unreachable(routine);
    }
}

// A card does not guard what is a long sequence there, such as a division.
static bool can_take_guard(const Step *step) {
    const Instruction *code = &step->code;
    return !step_is_guarded(step) && code->timing != TIMING_DIVIDE &&
           (step_is_arithmetic(step) || code->opcode == OP_LD || code->opcode == OP_ST);
}

static bool overwrites(const Step *step, Operand guard) {
    for (const Operand *dst = step->code.dst; dst < step->code.dst + 2; dst++)
        if (dst->kind == OPERAND_PREDICATE && dst->index == guard.index)
            return true;
    return false;
}

// Registers have been given out, so a step may reuse the branch's predicate. The guard is then a
// copy in `spare`, which issues with the step before the branch.
static void predicate_branch(Routine *routine, uint32_t index, unsigned spare) {
    Step *branch = routine_step(routine, index), *end = branch + 1;
    Operand guard = branch->code.guard;
    bool needs_copy = false;
    while (end - branch <= MOST_GUARDED_ISSUES && can_take_guard(end))
        needs_copy |= overwrites(end++, guard);
    if (end->label != target_of(branch) || (needs_copy && spare == MAX_PREDICATES))
        return;
    int line = branch->code.line;
    step_remove(branch);
    if (needs_copy) {
        Operand copy = {.kind = OPERAND_PREDICATE, .index = spare};
        *branch = step_move(TYPE_PRED, copy, guard);
        branch->code.line = line;
        branch->group = branch[-1].group;
        routine->predicates = spare + 1;
        guard = copy;
    }
    guard.negated ^= true;
    for (Step *step = branch + 1; step < end; step++)
        step->code.guard = guard;
}

void routine_predicate(Routine *routine) {
    unsigned spare = routine->predicates;
    for (uint32_t i = 0; i < routine->steps->len; i++)
        if (is_branch(routine_step(routine, i)) && step_is_guarded(routine_step(routine, i)))
            predicate_branch(routine, i, spare);
    remove_unreachable(routine);
}
