// Statements, names and operands. A name from the source always follows a prefix, so it can never
// be one of PTX's words or another kind of name.
#include "isa/ptx/write/writer.h"

#include <inttypes.h>
#include <string.h>

G_GNUC_PRINTF(2, 0)
static const char *format_text(PtxWriter *w, const char *format, va_list arguments) {
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return g_string_chunk_insert(w->texts, text);
}

const char *ptx_text(PtxWriter *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_text(w, format, arguments);
    va_end(arguments);
    return text;
}

// Sets guard, mnemonic and operands in columns.
static void append_statement(PtxWriter *w, const char *statement) {
    int guard_length = *statement == '@' ? (int)strcspn(statement, " ") + 1 : 0;
    const char *mnemonic = statement + guard_length;
    int length = (int)strcspn(mnemonic, " ");
    g_string_append_printf(w->body, "%8.*s%-*.*s%s;\n", guard_length, statement,
                           mnemonic[length] ? 19 : 0, length, mnemonic, mnemonic + length);
}

void ptx_emit(PtxWriter *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append_statement(w, format_text(w, format, arguments));
    va_end(arguments);
}

void ptx_emit_guarded(PtxWriter *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *statement = format_text(w, format, arguments);
    va_end(arguments);
    const Operand *guard = &w->at->guard;
    if (guard->kind == OPERAND_NONE)
        append_statement(w, statement);
    else
        ptx_emit(w, "@%s%%p%u %s", guard->negated ? "!" : "", guard->index, statement);
}

void ptx_label(PtxWriter *w, const char *label) {
    g_string_append_printf(w->body, "%s:\n", label);
}

const char *ptx_temporary(PtxWriter *w, Type type) {
    if (type == TYPE_PRED)
        return ptx_text(w, "%%tp%u", w->temporaries[TEMPORARY_PREDICATE]++);
    if (type_registers(type) == 2)
        return ptx_text(w, "%%td%u", w->temporaries[TEMPORARY_PAIR]++);
    return ptx_text(w, "%%t%u", w->temporaries[TEMPORARY_WORD]++);
}

const char *ptx_compute(PtxWriter *w, Type type, const char *operation, const char *operands, ...) {
    const char *result = ptx_temporary(w, type);
    va_list arguments;
    va_start(arguments, operands);
    ptx_emit(w, "%s %s, %s", operation, result, format_text(w, operands, arguments));
    va_end(arguments);
    return result;
}

Type ptx_bits_type(Type type) {
    if (type == TYPE_PRED)
        return type;
    return type_registers(type) == 2 ? TYPE_B64 : TYPE_B32;
}

const char *ptx_register(PtxWriter *w, unsigned index, Type type) {
    if (type == TYPE_PRED)
        return ptx_text(w, "%%p%u", index);
    return ptx_text(w, "%%r%s%u", type_registers(type) == 2 ? "d" : "", index);
}

const char *ptx_special(PtxWriter *w, Special special) {
    g_autofree char *name = g_strdelimit(g_strdup(special_name(special)), ".", '_');
    return ptx_text(w, "%%s_%s", name);
}

const char *ptx_symbol(PtxWriter *w, unsigned symbol) {
    return ptx_text(w, "%%%s", ptx_parameter(w, (PtxParameter){PTX_POINTER, symbol}));
}

const char *ptx_parameter(PtxWriter *w, PtxParameter parameter) {
    const Symbol *symbols = w->kernel->symbols;
    if (parameter.kind == PTX_CLEAR)
        return "clear";
    if (parameter.kind == PTX_SCALAR) {
        const ConstantSlot *slot = &w->kernel->slots[parameter.index];
        return ptx_text(w, "%s_%s", type_name(slot->type), symbols[slot->symbol].name);
    }
    return ptx_text(w, "%s_%s", parameter.kind == PTX_POINTER ? "array" : "size",
                    symbols[parameter.index].name);
}

// Whether the instruction only moves its sources' bits, so that even a NaN's must survive.
static bool moves_bits(const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    return opcode == OP_MOV || opcode == OP_SELP || opcode == OP_COPYSIGN ||
           instruction->timing == TIMING_MEMORY || instruction->timing == TIMING_SHUFFLE;
}

static const char *immediate(PtxWriter *w, uint64_t bits, Type type) {
    Kind kind = type_kind(type);
    bool wide = type_registers(type) == 2;
    if (kind == KIND_FLOAT)
        return ptx_text(w, "0%c%0*" PRIX64, wide ? 'd' : 'f', wide ? 16 : 8, bits);
    int64_t value = wide ? (int64_t)bits : (int32_t)bits;
    if (value > INT32_MIN && (value >= 0 || kind == KIND_SIGNED))
        return ptx_text(w, "%" PRId64, value);
    return ptx_text(w, "0x%" PRIX64, bits);
}

static const char *plain_source(PtxWriter *w, const Operand *operand, Type type) {
    switch (operand->kind) {
    case OPERAND_REGISTER:
    case OPERAND_PREDICATE: return ptx_register(w, operand->index, type);
    case OPERAND_CONSTANT:
        return ptx_text(w, "%%%s", ptx_parameter(w, (PtxParameter){PTX_SCALAR, operand->index}));
    case OPERAND_SPECIAL:
        return special_changes(operand->index)
                   ? ptx_compute(w, TYPE_U32, "mov.u32", "%%%s", special_name(operand->index))
                   : ptx_special(w, operand->index);
    default:
        return type == TYPE_PRED ? ptx_compute(w, type, "mov.pred", "%d", operand->bits != 0)
                                 : immediate(w, operand->bits, type);
    }
}

static const char *change_sign_bit(PtxWriter *w, const Operand *operand, Type type,
                                   const char *value) {
    uint64_t sign = UINT64_C(1) << (8 * type_bytes(type) - 1);
    const char *operation = !operand->negated ? "and" : (operand->absolute ? "or" : "xor");
    return ptx_compute(w, type, ptx_text(w, "%s.%s", operation, type_name(ptx_bits_type(type))),
                       "%s, 0x%" PRIX64, value, operand->negated ? sign : sign - 1);
}

// ptxas assumes that neg and abs never overflow, but assumes nothing of a sub.
static const char *change_integer_sign(PtxWriter *w, const Operand *operand, Type type,
                                       const char *value) {
    unsigned bits = 32 * type_registers(type);
    const char *subtract = ptx_text(w, "sub.u%u", bits);
    if (operand->absolute)
        value = ptx_compute(w, type, ptx_text(w, "max.s%u", bits), "%s, %s", value,
                            ptx_compute(w, type, subtract, "0, %s", value));
    return operand->negated ? ptx_compute(w, type, subtract, "0, %s", value) : value;
}

const char *ptx_source(PtxWriter *w, unsigned index, Type type) {
    const Operand *operand = &w->at->src[index];
    const char *value = plain_source(w, operand, type);
    if (!operand->negated && !operand->absolute)
        return value;
    if (type == TYPE_PRED)
        return ptx_compute(w, type, "not.pred", "%s", value);
    if (!type_is_float(type))
        return change_integer_sign(w, operand, type, value);
    // ptxas takes 0 <= abs(x) for true, even of a NaN.
    if (moves_bits(w->at) || (w->at->opcode == OP_SETP && operand->absolute &&
                              w->at->src[1 - index].kind == OPERAND_IMMEDIATE))
        return change_sign_bit(w, operand, type, value);
    // ptxas folds these into the instruction that uses them.
    if (operand->absolute)
        value = ptx_compute(w, type, ptx_text(w, "abs.%s", type_name(type)), "%s", value);
    if (operand->negated)
        value = ptx_compute(w, type, ptx_text(w, "neg.%s", type_name(type)), "%s", value);
    return value;
}

const char *ptx_source_register(PtxWriter *w, unsigned index, Type type) {
    const Operand *operand = &w->at->src[index];
    if (operand->kind != OPERAND_IMMEDIATE || type == TYPE_PRED)
        return ptx_source(w, index, type);
    Type bits = ptx_bits_type(type);
    return ptx_compute(w, bits, ptx_text(w, "mov.%s", type_name(bits)), "%s",
                       immediate(w, operand->bits, bits));
}

// ptxas guesses an untyped register's type from its other uses. If it guesses a float, it converts
// the value where it should take the bits: for a narrow type or a count. A typed copy stops that.
static const char *as_integer(PtxWriter *w, const char *value) {
    const char *copy = ptx_text(w, "%%ti%u", w->temporaries[TEMPORARY_INTEGER]++);
    ptx_emit(w, "mov.b32 %s, %s", copy, value);
    return copy;
}

const char *ptx_source_integer(PtxWriter *w, unsigned index, Type type) {
    return as_integer(w, ptx_source(w, index, type));
}

static const char *vector(PtxWriter *w, unsigned first, const OperandSlot *slot) {
    bool is_narrowed = slot->role == ROLE_SOURCE && type_bytes(slot->type) < 4;
    const char *list = NULL;
    for (unsigned i = 0; i < slot->registers; i += type_registers(slot->type)) {
        const char *element = ptx_register(w, first + i, slot->type);
        element = is_narrowed ? as_integer(w, element) : element;
        list = list ? ptx_text(w, "%s, %s", list, element) : element;
    }
    return ptx_text(w, "{%s}", list);
}

static const char *source_for(PtxWriter *w, const OperandSlot *slot) {
    const Instruction *at = w->at;
    bool is_count = (at->opcode == OP_SHL || at->opcode == OP_SHR) && slot->index == 1 &&
                    at->src[1].kind != OPERAND_IMMEDIATE;
    if (is_count || (slot->type != TYPE_PRED && type_bytes(slot->type) < 4))
        return ptx_source_integer(w, slot->index, slot->type);
    // Some versions of ptxas take no immediate in these.
    if (at->opcode == OP_CVT || at->timing == TIMING_MEMORY)
        return ptx_source_register(w, slot->index, slot->type);
    return ptx_source(w, slot->index, slot->type);
}

const char *ptx_operand(PtxWriter *w, const OperandSlot *slot) {
    const Operand *dst = w->at->dst;
    bool is_result = slot->role == ROLE_RESULT;
    if (slot->registers > type_registers(slot->type))
        return vector(w, is_result ? dst[0].index : w->at->src[slot->index].index, slot);
    if (!is_result)
        return source_for(w, slot);
    const char *result = ptx_register(w, dst[0].index, slot->type);
    return dst[1].kind == OPERAND_NONE ? result : ptx_text(w, "%s|%%p%u", result, dst[1].index);
}
