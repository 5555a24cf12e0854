// Removes what computes nothing that is needed. Where only the lower half of a 64-bit result is, as
// in clang's addresses of shared memory, the step becomes a 32-bit one.
#include "isa/ptx/compile/passes.h"

static bool has_effect(const Step *step) {
    const Instruction *code = &step->code;
    return !step_is_arithmetic(step) && (code->opcode != OP_LD || code->is_volatile);
}

static bool is_needed(Step *step, const bool *needed) {
    FOR_EACH_TOUCH (touch, step)
        FOR_EACH_CELL (cell, touch->cells)
            if (touch->writes && needed[cell])
                return true;
    return has_effect(step);
}

// The opcode that gives a result's lower half from its sources' lower halves, or OP_NOP.
static Opcode lower_half_opcode(const Instruction *code) {
    switch (code->opcode) {
    case OP_MUL_WIDE: return OP_MUL;
    case OP_MAD_WIDE: return OP_MAD;
    case OP_CVT:
        return type_bytes(code->type) == 8 && type_bytes(code->from_type) == 4 &&
                       !type_is_float(code->from_type) && !code->saturate
                   ? OP_MOV
                   : OP_NOP;
    case OP_MOV:
    case OP_SELP:
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_MAD:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_SHL: return type_bytes(code->type) == 8 ? code->opcode : OP_NOP;
    default: return OP_NOP;
    }
}

static Step narrowed(Step step, const bool *needed) {
    Instruction *code = &step.code;
    Opcode opcode = !type_is_float(code->type) ? lower_half_opcode(code) : OP_NOP;
    if (opcode == OP_NOP || needed[code->dst[0].index + 1])
        return step;
    code->opcode = opcode;
    code->type = TYPE_U32;
    code->from_type = TYPE_NONE;
    for (Operand *src = code->src; src < code->src + MAX_SOURCES; src++)
        *src = operand_word(*src, 0);
    return step;
}

static bool mark_sources(Step step, bool *needed) {
    bool grew = false;
    FOR_EACH_TOUCH (touch, &step)
        FOR_EACH_CELL (cell, touch->cells) {
            grew |= !touch->writes && !needed[cell];
            needed[cell] |= !touch->writes;
        }
    return grew;
}

// An atomic whose result nobody reads need not be waited for.
static void drop_unused_results(Instruction *code, const bool *needed) {
    if (!needed[code->dst[1].index])
        code->dst[1] = NO_OPERAND;
    uint32_t result = code->dst[0].index;
    if (code->opcode < OP_ATOM_ADD || code->opcode > OP_ATOM_XOR || needed[result] ||
        needed[result + type_registers(code->type) - 1])
        return;
    code->opcode += OP_RED_ADD - OP_ATOM_ADD;
    code->dst[0] = NO_OPERAND;
}

void routine_remove_unused(Routine *routine) {
    g_autofree bool *needed = g_new0(bool, routine->cells->len);
    for (bool grew = true; grew;) {
        grew = false;
        for (unsigned i = routine->steps->len; i--;)
            if (is_needed(routine_step(routine, i), needed))
                grew |= mark_sources(narrowed(*routine_step(routine, i), needed), needed);
    }
    for (unsigned i = 0; i < routine->steps->len; i++) {
        Step *step = routine_step(routine, i);
        if (is_needed(step, needed))
            *step = narrowed(*step, needed);
        else
            step_remove(step);
        drop_unused_results(&step->code, needed);
    }
    routine_compact(routine);
}
