#include "isa/ptx/routine.h"

#include "isa/variable.h"

Routine *routine_new(const Definition *function) {
    Routine *routine = g_new(Routine, 1);
    *routine = (Routine){.function = function,
                         .steps = g_array_new(false, false, sizeof(Step)),
                         .cells = g_array_new(false, false, sizeof(Cell)),
                         .frame_alignment = MAX_ACCESS_BYTES,
                         .depot.arrays = g_array_new(false, false, sizeof(int))};
    routine_value(routine, 1); // NO_CELL
    routine->stack_cell = routine_value(routine, 1).index;
    routine->frame_cell = routine_value(routine, 1).index;
    routine_cell(routine, routine->stack_cell)->fixed = STACK_REGISTER;
    return routine;
}

void routine_free(void *routine) {
    g_array_unref(((Routine *)routine)->steps);
    g_array_unref(((Routine *)routine)->cells);
    g_array_unref(((Routine *)routine)->depot.arrays);
    GArray *variables = ((Routine *)routine)->variables;
    for (unsigned i = 0; variables && i < variables->len; i++)
        g_free(g_array_index(variables, Variable, i).name);
    g_clear_pointer(&variables, g_array_unref);
    g_free(routine);
}

Operand routine_value(Routine *routine, unsigned words) {
    Cell cell = {.first = routine->cells->len,
                 .words = (uint8_t)MAX(words, 1),
                 .is_predicate = !words,
                 .fixed = ANY_REGISTER};
    for (unsigned i = 0; i < cell.words; i++)
        g_array_append_val(routine->cells, cell);
    return (Operand){.kind = words ? OPERAND_REGISTER : OPERAND_PREDICATE, .index = cell.first};
}

uint64_t routine_reserve_frame(Routine *routine, uint64_t bytes, unsigned alignment) {
    uint64_t offset = round_up(routine->frame_bytes, alignment);
    routine->frame_bytes = offset + bytes;
    routine->frame_alignment = MAX(routine->frame_alignment, alignment);
    return offset;
}

void routine_compact(Routine *routine) {
    unsigned kept = 1; // the first step marks the start
    for (unsigned i = 1; i < routine->steps->len; i++)
        if (routine_step(routine, i)->code.opcode != OP_NOP || routine_step(routine, i)->label)
            *routine_step(routine, kept++) = *routine_step(routine, i);
    g_array_set_size(routine->steps, kept);
}

Operand operand_word(Operand operand, unsigned word) {
    if (operand.kind == OPERAND_IMMEDIATE) {
        operand.bits = word ? operand.bits >> 32 : (uint32_t)operand.bits;
        operand.index = word ? 0 : operand.index;
    } else if (operand.kind == OPERAND_SPECIAL && word) {
        return immediate(0);
    } else {
        operand.index += operand.kind == OPERAND_CONSTANT ? 4 * word : word;
    }
    return operand;
}

Step step_of(Opcode opcode, Type type, Operand d, Operand a, Operand b, Operand c) {
    Step step = {.code = instruction_blank(opcode)};
    step.code.type = type;
    step.code.dst[0] = d;
    step.code.src[0] = a;
    step.code.src[1] = b;
    step.code.src[2] = c;
    step.code.timing = instruction_timing(&step.code);
    return step;
}

Step step_move(Type type, Operand d, Operand a) {
    return step_of(OP_MOV, type, d, a, NO_OPERAND, NO_OPERAND);
}

Step step_bare(Opcode opcode) {
    return step_of(opcode, TYPE_NONE, NO_OPERAND, NO_OPERAND, NO_OPERAND, NO_OPERAND);
}

Step step_branch(uint32_t label) {
    return step_of(OP_BRA, TYPE_NONE, NO_OPERAND, immediate(label), NO_OPERAND, NO_OPERAND);
}

Step step_local_access(Symbols *symbols, Opcode opcode, Operand word, Operand base,
                       uint32_t offset) {
    Step step = step_of(opcode, TYPE_B32, NO_OPERAND, base, NO_OPERAND, NO_OPERAND);
    *(opcode == OP_LD ? &step.code.dst[0] : &step.code.src[1]) = word;
    step.code.space = SPACE_LOCAL;
    step.code.symbol = symbols_whole(symbols, SPACE_LOCAL);
    step.code.by_offset = true;
    step.code.offset = (int32_t)offset;
    return step;
}

Step step_label(uint32_t label) {
    return (Step){.code = instruction_blank(OP_NOP), .label = label};
}

void step_remove(Step *step) {
    *step = step_label(0);
}

bool step_is_arithmetic(const Step *step) {
    const OpcodeInfo *info = opcode_info(step->code.opcode);
    return info->timing != TIMING_MEMORY && info->timing != TIMING_CONTROL &&
           info->section != SECTION_WARP;
}

bool step_leaves(const Step *step) {
    return opcode_leaves(step->code.opcode);
}

static Touch *add_touch(Touch *touch, Operand *operand, unsigned words, Type type, bool writes) {
    if (operand->kind != OPERAND_REGISTER && operand->kind != OPERAND_PREDICATE)
        return touch;
    *touch = (Touch){operand, {operand->index, words}, type, writes};
    return touch + 1;
}

unsigned step_touches(Step *step, Touch touches[MAX_TOUCHES]) {
    Instruction *code = &step->code;
    OperandSlot slots[MAX_OPERANDS];
    unsigned count = instruction_slots(code, slots);
    Touch *next = add_touch(touches, &code->guard, 1, TYPE_PRED, false);
    for (const OperandSlot *slot = slots; slot < slots + count; slot++)
        if (slot->role != ROLE_RESULT)
            next = add_touch(next, &code->src[slot->index], slot->registers, slot->type, false);
    if (step->passed.count)
        *next++ = (Touch){.cells = step->passed};
    if (count && slots[0].role == ROLE_RESULT)
        next = add_touch(next, &code->dst[0], slots[0].registers, slots[0].type, true);
    next = add_touch(next, &code->dst[1], 1, TYPE_PRED, true);
    if (step->received.count)
        *next++ = (Touch){.cells = step->received, .writes = true};
    return (unsigned)(next - touches);
}
