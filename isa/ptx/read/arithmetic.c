// The instructions that PTX and the ISA share. One of 16 bits is done in 32.
#include "isa/ptx/read/reader.h"

static bool ignores_upper_bits(Opcode opcode) {
    switch (opcode) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_MAD:
    case OP_NEG:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_NOT:
    case OP_SHL:
    case OP_SELP: return true;
    default: return false;
    }
}

static Operand read_slot(Reader *r, const Statement *s, const Instruction *code, unsigned index,
                         const OperandSlot *slot) {
    const Term *term = reader_argument(r, s, index);
    if (slot->role == ROLE_RESULT)
        return reader_result(r, term, slot->type);
    bool has_own_type = opcode_info(code->opcode)->operands[index] == 'a';
    if (has_own_type && !ignores_upper_bits(code->opcode))
        return reader_extended(r, term, reader_type(r, s, 0)->type);
    return reader_source(r, term, slot->type);
}

static bool has_word(const Statement *s, const char *words) {
    for (unsigned i = 0; i < s->word_count; i++)
        if (text_among(s->words[i], words))
            return true;
    return false;
}

// Everything but the operands.
static Step read_modifiers(Reader *r, Statement *s, Opcode opcode) {
    const OpcodeInfo *info = opcode_info(opcode);
    Step step = step_bare(opcode);
    Instruction *code = &step.code;
    code->type = info->types ? promoted(reader_type(r, s, 0)->type) : TYPE_NONE;
    if (info->types && !(info->types >> code->type & 1))
        reader_refuse_statement(r, s);
    bool estimates = false;
    if (type_is_float(code->type)) {
        step.contracts = !has_word(s, "rn rz rm rp sat");
        statement_take_rounding(s, code);
        estimates = has_word(s, "approx full");
        code->approximate =
            statement_take(s, "approx") && code->type == TYPE_F32 && info->modifiers & MOD_APPROX;
        code->flush_to_zero &= code->type == TYPE_F32;
    }
    statement_take(s, "full fail");
    code->timing = estimates ? TIMING_SPECIAL : instruction_timing(code);
    return step;
}

// Compilers take a local array's address by adding its offset to %SPL, or to %SP for a generic
// one. See aim.c for the mark.
static void mark_local_array(Reader *r, const Statement *s, Step *sum) {
    Text base = reader_argument(r, s, 1)->token.text;
    Operand *offset = &sum->code.src[1];
    Symbols *symbols = &r->translation->symbols;
    Depot *depot = &r->routine->depot;
    if (offset->kind != OPERAND_IMMEDIATE || offset->index ||
        !(text_is(base, "%SPL") || text_is(base, "%SP")))
        return;
    offset->index = (uint32_t)symbols_local_array(symbols, depot, offset->bits);
    if (!offset->index || !text_is(base, "%SP") || sum->code.type != TYPE_U64)
        return;
    offset->bits += depot->offset;
    Operand start = reader_compute(r, OP_ADD, TYPE_U32, register_at(r->routine->frame_cell),
                                   *offset, NO_OPERAND);
    *sum = step_of(OP_LEA, TYPE_NONE, sum->code.dst[0], start, NO_OPERAND, NO_OPERAND);
    sum->code.symbol = symbols_whole(symbols, SPACE_LOCAL);
}

void read_plain(Reader *r, Statement *s, Opcode opcode) {
    Step step = read_modifiers(r, s, opcode);
    OperandSlot slots[MAX_OPERANDS];
    unsigned count = instruction_slots(&step.code, slots);
    if (s->argument_count > count)
        reader_refuse_statement(r, s);
    for (unsigned i = 0; i < count; i++)
        (slots[i].role == ROLE_RESULT ? step.code.dst : step.code.src)[slots[i].index] =
            read_slot(r, s, &step.code, i, &slots[i]);
    if (opcode == OP_ADD)
        mark_local_array(r, s, &step);
    reader_add(r, step);
}

void read_multiply(Reader *r, Statement *s, Opcode opcode) {
    statement_take(s, "lo");
    if (statement_take(s, "wide"))
        opcode = opcode == OP_MUL ? OP_MUL_WIDE : OP_MAD_WIDE;
    else if (opcode == OP_MUL && statement_take(s, "hi"))
        opcode = OP_MUL_HI;
    else if (opcode == OP_MAD && type_is_float(reader_type(r, s, 0)->type))
        opcode = OP_FMA;
    read_plain(r, s, opcode);
}

static Opcode take_logic(Statement *s) {
    static const Opcode opcodes[] = {OP_AND, OP_OR, OP_XOR};
    for (size_t i = 0; i < G_N_ELEMENTS(opcodes); i++)
        if (statement_take(s, opcode_info(opcodes[i])->mnemonic))
            return opcodes[i];
    return OP_NOP;
}

// "setp.lt.and p|q, a, b, c" gives p = (a < b) and c, and q = not (a < b) and c.
void read_compare(Reader *r, Statement *s, Opcode opcode) {
    Step step = read_modifiers(r, s, opcode);
    Instruction *code = &step.code;
    Opcode logic = take_logic(s);
    code->compare = statement_take_compare(s);
    if (!code->compare)
        reader_refuse_statement(r, s);
    const Term *results = reader_argument(r, s, 0);
    unsigned count = s->arguments[0].count == 2 ? 2 : 1;
    for (unsigned i = 0; i < 2; i++)
        code->src[i] = reader_extended(r, reader_argument(r, s, i + 1), reader_type(r, s, 0)->type);
    for (unsigned i = 0; i < count; i++)
        code->dst[i] =
            logic ? reader_temporary(r, TYPE_PRED) : reader_result(r, &results[i], TYPE_PRED);
    reader_add(r, step);
    if (!logic)
        return;
    Operand other = reader_compute(r, OP_MOV, TYPE_PRED, reader_operand(r, s, 3, TYPE_PRED),
                                   NO_OPERAND, NO_OPERAND);
    for (unsigned i = 0; i < count; i++)
        reader_add(r, step_of(logic, TYPE_PRED, reader_result(r, &results[i], TYPE_PRED),
                              code->dst[i], other, NO_OPERAND));
}

// Any truth table is an exclusive-or of products of the inputs. Bit i of the table is the result
// where a, b and c are the bits of i, from the highest.
void read_lop3(Reader *r, Statement *s, Opcode opcode) {
    (void)opcode;
    Operand table = reader_operand(r, s, 4, TYPE_U32), sum = immediate(0);
    if (table.kind != OPERAND_IMMEDIATE)
        reader_refuse_statement(r, s);
    uint64_t products = table.bits;
    products ^= (products & 0x55) << 1;
    products ^= (products & 0x33) << 2;
    products ^= (products & 0x0F) << 4;
    for (unsigned inputs = 0; inputs < 8; inputs++) {
        if (!(products >> inputs & 1))
            continue;
        Operand product = immediate(UINT32_MAX);
        for (unsigned i = 0; i < 3; i++)
            if (inputs >> i & 1)
                product = reader_compute(r, OP_AND, TYPE_B32, reader_operand(r, s, 3 - i, TYPE_B32),
                                         product, NO_OPERAND);
        sum = reader_compute(r, OP_XOR, TYPE_B32, product, sum, NO_OPERAND);
    }
    reader_assign(r, reader_argument(r, s, 0), TYPE_B32, sum);
}
