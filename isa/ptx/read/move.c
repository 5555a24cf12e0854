// Moves, with their packing and unpacking, and conversions of numbers and of addresses.
#include "isa/ptx/read/reader.h"

static Type piece_type(unsigned bytes) {
    return bytes == 4 ? TYPE_B32 : (bytes == 2 ? TYPE_U16 : TYPE_U8);
}

static void pack(Reader *r, const Statement *s, Type type, unsigned bytes) {
    const PtxArgument *pieces = &s->arguments[1];
    Operand whole = reader_temporary(r, type);
    for (unsigned i = 0; i < pieces->count; i++)
        reader_put_bytes(r, whole.index + i * bytes / 4, i * bytes % 4, bytes,
                         reader_source(r, &pieces->terms[i], piece_type(bytes)));
    reader_assign(r, reader_argument(r, s, 0), type, whole);
}

static void unpack(Reader *r, const Statement *s, Type type, unsigned bytes) {
    const PtxArgument *pieces = &s->arguments[0];
    Operand whole = reader_operand(r, s, 1, type);
    for (unsigned i = 0; i < pieces->count; i++)
        reader_assign(r, &pieces->terms[i], piece_type(bytes),
                      reader_get_bytes(r, operand_word(whole, i * bytes / 4), i * bytes % 4));
}

void read_move(Reader *r, Statement *s, Opcode opcode) {
    (void)opcode;
    Type type = reader_type(r, s, 0)->type;
    bool unpacks = s->arguments[0].is_list && s->arguments[0].count > 1;
    unsigned pieces = s->arguments[!unpacks].count;
    if (pieces <= 1)
        reader_assign(r, reader_argument(r, s, 0), type, reader_operand(r, s, 1, type));
    else if (type == TYPE_PRED || type_bytes(type) % pieces)
        reader_refuse_statement(r, s);
    else
        (unpacks ? unpack : pack)(r, s, type, type_bytes(type) / pieces);
}

static Type as_number(Type type) {
    return type == TYPE_B32 ? TYPE_U32 : (type == TYPE_B64 ? TYPE_U64 : type);
}

// Whether the result's register gets just the source's lower bits.
static bool only_copies(const Instruction *code, const Term *result) {
    if (code->saturate || code->flush_to_zero || code->integral)
        return false;
    if (type_is_float(code->type) || type_is_float(code->from_type))
        return code->type == code->from_type;
    unsigned bytes = type_bytes(code->type);
    return bytes <= type_bytes(code->from_type) && bytes >= MIN(result->bytes, 4);
}

void read_convert(Reader *r, Statement *s, Opcode opcode) {
    if (reader_type(r, s, 0)->half || reader_type(r, s, 1)->half) {
        read_half_conversion(r, s, opcode);
        return;
    }
    Step step = step_bare(opcode);
    Instruction *code = &step.code;
    code->type = as_number(reader_type(r, s, 0)->type);
    code->from_type = as_number(reader_type(r, s, 1)->type);
    if (code->type == TYPE_PRED || code->from_type == TYPE_PRED)
        reader_refuse_statement(r, s);
    statement_take_rounding(s, code);
    code->timing = instruction_timing(code);
    code->src[0] = reader_operand(r, s, 1, code->from_type);
    const Term *result = reader_argument(r, s, 0);
    if (only_copies(code, result)) {
        reader_assign(r, result, code->type,
                      type_bytes(code->type) < 8 ? operand_word(code->src[0], 0) : code->src[0]);
        return;
    }
    bool extends = result->bytes == 8 && type_bytes(code->type) < 8;
    code->dst[0] = extends ? reader_temporary(r, code->type) : reader_result(r, result, code->type);
    reader_add(r, step);
    if (extends)
        reader_assign(r, result, code->type, code->dst[0]);
}

// The symbol whose generic address starts the space, or NO_SYMBOL if its addresses are generic.
static int take_window(Reader *r, Statement *s) {
    Symbols *symbols = &r->translation->symbols;
    if (statement_take(s, "shared shared::cta"))
        return symbols_whole(symbols, SPACE_SHARED);
    if (statement_take(s, "local"))
        return symbols_whole(symbols, SPACE_LOCAL);
    if (statement_take(s, "param param::entry"))
        return PARAMETERS_SYMBOL;
    statement_take(s, "global const");
    return NO_SYMBOL;
}

// A symbol's generic address is a multiple of 2^32, so an offset in it is an address's lower half.
void read_cvta(Reader *r, Statement *s, Opcode opcode) {
    (void)opcode;
    bool to_space = statement_take(s, "to");
    int window = take_window(r, s);
    Type type = reader_type(r, s, 0)->type;
    const Term *result = reader_argument(r, s, 0);
    if (window == NO_SYMBOL) {
        reader_assign(r, result, type, reader_operand(r, s, 1, type));
    } else if (to_space) {
        reader_assign(r, result, TYPE_U32, reader_operand(r, s, 1, TYPE_U32));
        routine_step(r->routine, r->routine->steps->len - 1)->narrows = window != PARAMETERS_SYMBOL;
    } else {
        Step lea = step_of(OP_LEA, TYPE_NONE, reader_result(r, result, TYPE_U64),
                           reader_operand(r, s, 1, TYPE_U32), NO_OPERAND, NO_OPERAND);
        lea.code.symbol = window;
        reader_add(r, lea);
    }
}
