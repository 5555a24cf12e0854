// Lets two integer steps issue as one where a card has an instruction for both: a sum of three
// terms, any logic of three inputs, and a sum with a shifted term.
#include "isa/ptx/compile/passes.h"
#include "isa/ptx/compile/reach.h"

enum { FARTHEST_STEPS = 16 }; // between the two

static bool adds(const Instruction *code) {
    return code->opcode == OP_ADD || code->opcode == OP_SUB;
}

static bool is_logic(const Instruction *code) {
    return code->opcode == OP_AND || code->opcode == OP_OR || code->opcode == OP_XOR ||
           code->opcode == OP_NOT;
}

static bool card_has_both(const Instruction *first, const Instruction *second) {
    bool shifts = first->opcode == OP_SHR && first->src[1].kind == OPERAND_IMMEDIATE;
    return adds(second) ? adds(first) || shifts : is_logic(first) && is_logic(second);
}

// Integer arithmetic of one word, which is an instruction by itself so far.
static bool is_single(const Step *step) {
    return step->code.timing == TIMING_INTEGER && step->code.dst[0].kind == OPERAND_REGISTER &&
           type_bytes(step->code.type) == 4 && !step->code.saturate && !step_is_guarded(step) &&
           step->group && step->group != step[-1].group && step->group != step[1].group;
}

// Whether `first` can move down to just before `second`.
static bool can_join(const Routine *routine, Step *first, Step *second) {
    FOR_EACH_TOUCH (touch, first) {
        if (routine_cell(routine, touch->cells.first)->fixed != ANY_REGISTER)
            return false;
        for (Step *between = first + 1; between < second; between++)
            if (step_writes(between, touch->cells.first))
                return false;
    }
    for (const Operand *src = first->code.src; src < first->code.src + MAX_SOURCES; src++)
        if (src->kind == OPERAND_SPECIAL && special_changes(src->index))
            return false;
    return true;
}

static Step *nearby_writer(Step *step, uint32_t cell) {
    for (Step *earlier = step - 1; step - earlier <= FARTHEST_STEPS; earlier--) {
        if (earlier->code.timing == TIMING_CONTROL) // as a routine's first step is
            return NULL;
        if (step_writes(earlier, cell))
            return earlier;
    }
    return NULL;
}

static void pair_with_source(const Routine *routine, const uint32_t *reads, Step *step) {
    for (const Operand *src = step->code.src; src < step->code.src + 2; src++) {
        bool is_only_use = src->kind == OPERAND_REGISTER && reads[src->index] == 1;
        Step *writer = is_only_use ? nearby_writer(step, src->index) : NULL;
        if (!writer || !is_single(writer) || !card_has_both(&writer->code, &step->code) ||
            !can_join(routine, writer, step))
            continue;
        Step moved = *writer;
        moved.group = step->group;
        memmove(writer, writer + 1, (size_t)(step - writer - 1) * sizeof *step);
        step[-1] = moved;
        return;
    }
}

void routine_pair_integers(Routine *routine) {
    g_autofree uint32_t *reads = g_new0(uint32_t, routine->cells->len);
    for (unsigned i = 0; i < routine->steps->len; i++)
        FOR_EACH_TOUCH (touch, routine_step(routine, i))
            FOR_EACH_CELL (cell, touch->cells)
                reads[cell] += !touch->writes;
    for (unsigned i = 1; i + 1 < routine->steps->len; i++)
        if (is_single(routine_step(routine, i)))
            pair_with_source(routine, reads, routine_step(routine, i));
}
