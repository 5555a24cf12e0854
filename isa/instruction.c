#include "isa/instruction.h"

#include <string.h>

// The table's shorthand.
#define T(type) (1U << TYPE_##type)
#define NARROW (T(U8) | T(S8) | T(U16) | T(S16))
#define BITS (T(B32) | T(B64))
#define SIGNED (T(S32) | T(S64))
#define INTEGERS (SIGNED | T(U32) | T(U64))
#define FLOATS (T(F32) | T(F64))
#define NUMBERS (INTEGERS | FLOATS)
#define WORDS (NUMBERS | BITS)
#define WORDS32 (T(B32) | T(U32) | T(S32) | T(F32))
#define ARITHMETIC (MOD_ROUND | MOD_SAT | MOD_FTZ)
#define ESTIMATE (MOD_ALWAYS_APPROX | MOD_FTZ)
#define ACCESS (MOD_SPACE | MOD_VECTOR | MOD_VOLATILE)

#define OPCODE(id, mnemonic, types, operands, modifiers, timing, section, meaning)                 \
    {mnemonic, types, operands, modifiers, TIMING_##timing, SECTION_##section, meaning},
static const OpcodeInfo opcodes[] = {
#include "isa/opcodes.def"
};

const OpcodeInfo *opcode_info(Opcode opcode) {
    return &opcodes[opcode];
}

const char *compare_name(Compare compare) {
    static const char *const names[COMPARE_COUNT] = {"",    "lt",  "eq",  "le",  "gt",
                                                     "ne",  "ge",  "num", "nan", "ltu",
                                                     "equ", "leu", "gtu", "neu", "geu"};
    return names[compare];
}

const char *rounding_name(Rounding rounding) {
    static const char *const names[ROUND_COUNT] = {"rn", "rz", "rm", "rp"};
    return names[rounding];
}

const char *space_name(Space space) {
    static const char *const names[SPACE_COUNT] = {"", "global", "shared", "local", "const"};
    return names[space];
}

const char *special_name(Special special) {
#define X(id, name, ptx_name, meaning) name,
    static const char *const names[] = {SPECIALS(X)};
#undef X
    return names[special];
}

const char *special_ptx_name(Special special) {
#define X(id, name, ptx_name, meaning) ptx_name,
    static const char *const names[] = {SPECIALS(X)};
#undef X
    return names[special];
}

Instruction instruction_blank(Opcode opcode) {
    return (Instruction){.opcode = opcode, .vector = 1, .symbol = NO_SYMBOL, .join = NO_PC};
}

static Type letter_type(const Instruction *instruction, char letter) {
    switch (letter) {
    case 'd':
    case 'a': return instruction->type;
    case 'D':
    case 'A': return instruction->type == TYPE_S32 ? TYPE_S64 : TYPE_U64;
    case 'p':
    case 'q': return TYPE_PRED;
    case 'f': return instruction->from_type;
    case 'P': return TYPE_U64;
    case 'm': return instruction->symbol == NO_SYMBOL ? TYPE_U64 : TYPE_S32;
    default: return TYPE_U32;
    }
}

static Role letter_role(char letter) {
    if (strchr("dDupP", letter))
        return ROLE_RESULT;
    if (letter == 'm')
        return ROLE_MEMORY;
    return letter == 'l' ? ROLE_LABEL : ROLE_SOURCE;
}

unsigned instruction_slots(const Instruction *instruction, OperandSlot slots[MAX_OPERANDS]) {
    unsigned count = 0, sources = 0;
    bool optional = false;
    for (const char *letter = opcodes[instruction->opcode].operands; *letter; letter++) {
        if (*letter == '?') {
            optional = true;
            continue;
        }
        Role role = letter_role(*letter);
        Type type = letter_type(instruction, *letter);
        unsigned elements = role == ROLE_MEMORY ? 1 : instruction->vector;
        slots[count++] = (OperandSlot){.role = role,
                                       .index = role == ROLE_RESULT ? 0 : sources++,
                                       .type = type,
                                       .registers = type_registers(type) * elements,
                                       .optional = optional};
    }
    return count;
}

TimingClass instruction_timing(const Instruction *instruction) {
    TimingClass listed = opcodes[instruction->opcode].timing;
    if (instruction->approximate)
        return TIMING_SPECIAL;
    if (instruction->opcode == OP_CVT)
        return type_is_float(instruction->type) || type_is_float(instruction->from_type)
                   ? listed
                   : TIMING_INTEGER;
    if (listed == TIMING_ADDER || listed == TIMING_MULTIPLY) {
        if (instruction->type == TYPE_F32)
            return TIMING_FP32;
        if (instruction->type == TYPE_F64)
            return TIMING_FP64;
    }
    return listed == TIMING_ADDER ? TIMING_INTEGER : listed;
}

unsigned instruction_flops(const Instruction *instruction) {
    if (!type_is_float(instruction->type))
        return 0;
    switch (instruction->opcode) {
    case OP_MAD:
    case OP_FMA: return 2;
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_DIV:
    case OP_ATOM_ADD:
    case OP_RED_ADD: return 1;
    default: return opcodes[instruction->opcode].section == SECTION_SPECIAL;
    }
}

bool opcode_reads_memory(Opcode opcode) {
    return opcode == OP_LD || opcodes[opcode].section == SECTION_ATOMIC;
}

bool opcode_writes_memory(Opcode opcode) {
    return opcode == OP_ST || opcodes[opcode].section == SECTION_ATOMIC;
}

bool opcode_leaves(Opcode opcode) {
    return opcode == OP_BRA || opcode == OP_EXIT || opcode == OP_RET || opcode == OP_TRAP;
}

int operand_location(const Operand *operand) {
    if (operand->kind == OPERAND_REGISTER)
        return (int)operand->index;
    return operand->kind == OPERAND_PREDICATE ? FIRST_PREDICATE + (int)operand->index : -1;
}

static void add_locations(const Operand *operand, unsigned registers, uint16_t *list,
                          unsigned *count) {
    if (operand->kind == OPERAND_PREDICATE)
        list[(*count)++] = (uint16_t)(FIRST_PREDICATE + operand->index);
    if (operand->kind == OPERAND_REGISTER)
        for (unsigned i = 0; i < registers; i++)
            list[(*count)++] = (uint16_t)(operand->index + i);
}

Uses instruction_uses(const Instruction *instruction) {
    Uses uses = {0};
    OperandSlot slots[MAX_OPERANDS];
    unsigned count = instruction_slots(instruction, slots);
    for (const OperandSlot *slot = slots; slot < slots + count; slot++)
        if (slot->role == ROLE_RESULT)
            add_locations(&instruction->dst[0], slot->registers, uses.writes, &uses.write_count);
        else
            add_locations(&instruction->src[slot->index], slot->registers, uses.reads,
                          &uses.read_count);
    add_locations(&instruction->dst[1], 1, uses.writes, &uses.write_count);
    add_locations(&instruction->carry, 1, uses.reads, &uses.read_count);
    add_locations(&instruction->guard, 1, uses.reads, &uses.read_count);
    return uses;
}
