#include "sim/claims/mixed_types.h"

#include <string.h>

// What a register surely holds on some path to here. TYPE_NONE is for bits that suit any type.
typedef struct {
    Type type;
    int line;
} Content;

static bool is_integer(Type type) {
    return type_kind(type) == KIND_SIGNED || type_kind(type) == KIND_UNSIGNED;
}

static bool clash(Type a, Type b) {
    return (is_integer(a) && type_kind(b) == KIND_FLOAT) ||
           (is_integer(b) && type_kind(a) == KIND_FLOAT);
}

// A mov copies any register's bits, and zero is the same bits in every type.
static Content result_of(const Instruction *instruction, Type type, const Content *registers) {
    Operand source = instruction->src[0];
    bool moves = instruction->opcode == OP_MOV;
    if (instruction->guard.kind != OPERAND_NONE ||
        (moves && source.kind == OPERAND_IMMEDIATE && !source.bits))
        return (Content){TYPE_NONE, 0};
    return moves && source.kind == OPERAND_REGISTER ? registers[source.index]
                                                    : (Content){type, instruction->line};
}

static bool mention_read(const Instruction *instruction, const OperandSlot *slot,
                         const Content *registers, Diagnostic *diagnostic) {
    Operand source = instruction->src[slot->index];
    if (slot->role == ROLE_RESULT || instruction->opcode == OP_MOV ||
        source.kind != OPERAND_REGISTER || !clash(slot->type, registers[source.index].type))
        return false;
    Content held = registers[source.index];
    g_autofree char *text = g_strdup_printf(
        "; line %d reads r%u as %s, but line %d wrote it as %s, and only cvt converts",
        instruction->line, source.index, type_name(slot->type), held.line, type_name(held.type));
    diagnostic_append(diagnostic, text);
    return true;
}

static bool mention_in(const Kernel *kernel, Diagnostic *diagnostic) {
    Content registers[MAX_REGISTERS] = {0};
    for (const Instruction *at = kernel->code; at < kernel->code + kernel->length; at++) {
        OperandSlot slots[MAX_OPERANDS];
        unsigned count = instruction_slots(at, slots);
        for (unsigned i = 0; i < count; i++)
            if (mention_read(at, &slots[i], registers, diagnostic))
                return true;
        if (count && slots[0].role == ROLE_RESULT && at->dst[0].kind == OPERAND_REGISTER) {
            Content result = result_of(at, slots[0].type, registers);
            for (unsigned r = 0; r < slots[0].registers; r++)
                registers[at->dst[0].index + r] = result;
        }
        bool leaves = at->opcode == OP_BRA || at->opcode == OP_EXIT || at->opcode == OP_RET;
        if (at->opcode == OP_CALL || (leaves && at->guard.kind == OPERAND_NONE))
            memset(registers, 0, sizeof registers);
    }
    return false;
}

void mention_mixed_types(const Program *program, Diagnostic *diagnostic) {
    program = program_as_written(program);
    for (unsigned k = 0; k < program->kernel_count; k++)
        if (kernel_code(&program->kernels[k]) == CODE_WRITTEN &&
            mention_in(&program->kernels[k], diagnostic))
            return;
}
