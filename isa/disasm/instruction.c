// One instruction as text. program.c prints what surrounds it.
#include "isa/disassemble.h"

#include <inttypes.h>
#include <math.h>

static void append_word(bool present, const char *word, GString *out) {
    if (present)
        g_string_append_printf(out, ".%s", word);
}

void disassemble_mnemonic(const Instruction *instruction, GString *out) {
    g_string_append(out, opcode_info(instruction->opcode)->mnemonic);
    append_word(instruction->compare != COMPARE_NONE, compare_name(instruction->compare), out);
    append_word(instruction->is_volatile, "volatile", out);
    append_word(instruction->space != SPACE_GENERIC, space_name(instruction->space), out);
    if (instruction->vector > 1)
        g_string_append_printf(out, ".v%u", instruction->vector);
    append_word(instruction->approximate, "approx", out);
    if (instruction->integral || instruction->rounding != ROUND_NEAREST)
        g_string_append_printf(out, ".%s%s", rounding_name(instruction->rounding),
                               instruction->integral ? "i" : "");
    append_word(instruction->flush_to_zero, "ftz", out);
    append_word(instruction->saturate, "sat", out);
    append_word(instruction->type != TYPE_NONE, type_name(instruction->type), out);
    append_word(instruction->from_type != TYPE_NONE, type_name(instruction->from_type), out);
}

static void format_float(uint64_t bits, Type type, GString *out) {
    double value = type == TYPE_F32 ? as_f32((uint32_t)bits) : as_f64(bits);
    if (isfinite(value))
        number_format(value, type, out);
    else if (type == TYPE_F32)
        g_string_append_printf(out, "0f%08" PRIx64, bits);
    else
        g_string_append_printf(out, "0d%016" PRIx64, bits);
}

static void format_immediate(uint64_t bits, Type type, GString *out) {
    Kind kind = type_kind(type);
    if (kind == KIND_FLOAT)
        format_float(bits, type, out);
    else if (kind == KIND_SIGNED)
        g_string_append_printf(out, "%" PRId64,
                               type_bytes(type) == 8 ? (int64_t)bits : (int32_t)bits);
    else if (bits > (kind == KIND_BITS ? UINT8_MAX : INT32_MAX))
        g_string_append_printf(out, "0x%" PRIx64, bits);
    else
        g_string_append_printf(out, "%" PRIu64, bits);
}

static void format_operand(const Kernel *kernel, Operand operand, Type type, GString *out) {
    if (operand.negated)
        g_string_append_c(out, type == TYPE_PRED ? '!' : '-');
    g_string_append(out, operand.absolute ? "|" : "");
    switch (operand.kind) {
    case OPERAND_NONE: break;
    case OPERAND_REGISTER: g_string_append_printf(out, "r%u", operand.index); break;
    case OPERAND_PREDICATE: g_string_append_printf(out, "p%u", operand.index); break;
    case OPERAND_IMMEDIATE: format_immediate(operand.bits, type, out); break;
    case OPERAND_CONSTANT:
        g_string_append(out, kernel->symbols[kernel->slots[operand.index].symbol].name);
        if (kernel->symbols[kernel->slots[operand.index].symbol].kind == SYMBOL_PARAMETERS)
            g_string_append_printf(out, "[%u]", kernel->slots[operand.index].offset);
        break;
    case OPERAND_SPECIAL: g_string_append_printf(out, "%%%s", special_name(operand.index)); break;
    }
    g_string_append(out, operand.absolute ? "|" : "");
}

static void format_memory(const Kernel *kernel, const Instruction *instruction, Type index_type,
                          GString *out) {
    if (instruction->symbol != NO_SYMBOL && !instruction->by_offset)
        g_string_append(out, kernel->symbols[instruction->symbol].name);
    g_string_append_c(out, '[');
    format_operand(kernel, instruction->src[0], index_type, out);
    int64_t offset = instruction->offset;
    if (instruction->src[0].kind == OPERAND_NONE)
        g_string_append_printf(out, "%" PRId64, offset);
    else if (offset != 0)
        g_string_append_printf(out, " %c %" PRId64, offset < 0 ? '-' : '+', ABS(offset));
    g_string_append_c(out, ']');
}

void disassemble_guard(const Instruction *instruction, GString *out) {
    if (instruction_is_guarded(instruction))
        g_string_append_printf(out, "@%sp%u ", instruction->guard.negated ? "!" : "",
                               instruction->guard.index);
}

void disassemble_operands(const Kernel *kernel, const Instruction *instruction, GString *out) {
    OperandSlot slots[MAX_OPERANDS];
    unsigned count = instruction_slots(instruction, slots);
    for (const OperandSlot *slot = slots; slot < slots + count; slot++) {
        Operand source = instruction->src[slot->index];
        if (slot->optional && source.kind == OPERAND_NONE)
            break;
        g_string_append(out, slot > slots ? ", " : " ");
        switch (slot->role) {
        case ROLE_RESULT:
            format_operand(kernel, instruction->dst[0], slot->type, out);
            if (instruction->dst[1].kind != OPERAND_NONE)
                g_string_append_printf(out, "|p%u", instruction->dst[1].index);
            break;
        case ROLE_SOURCE: format_operand(kernel, source, slot->type, out); break;
        case ROLE_MEMORY: format_memory(kernel, instruction, slot->type, out); break;
        case ROLE_LABEL: g_string_append_printf(out, "L%" PRIu64, source.bits); break;
        }
    }
}

void disassemble_instruction(const Kernel *kernel, uint32_t pc, GString *out) {
    const Instruction *instruction = &kernel->code[pc];
    disassemble_guard(instruction, out);
    disassemble_mnemonic(instruction, out);
    disassemble_operands(kernel, instruction, out);
}

uint32_t kernel_listed_pc(const Kernel *kernel, uint32_t pc) {
    while (pc && kernel->machine_code && !kernel->machine_code[pc].text)
        pc--;
    return pc;
}

void disassemble_as_run(const Kernel *kernel, uint32_t pc, GString *out) {
    if (kernel->machine_code)
        g_string_append(out, kernel->machine_code[kernel_listed_pc(kernel, pc)].text);
    else
        disassemble_instruction(kernel, pc, out);
}

void disassemble_beside_source(const Program *program, const Kernel *kernel, uint32_t pc,
                               GString *out) {
    const Instruction *instruction = &kernel->code[pc];
    if (kernel->machine_code || (instruction->opcode != OP_BRA && instruction->opcode != OP_CALL)) {
        disassemble_as_run(kernel, pc, out);
        return;
    }
    disassemble_guard(instruction, out);
    disassemble_mnemonic(instruction, out);
    int line = kernel->code[instruction->src[0].bits].line;
    g_string_append_printf(out, " line %d", program_origin(program, line).line);
}
