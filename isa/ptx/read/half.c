// Floats of 16 bits. As on a card, all arithmetic is an fma of pairs; a single one is the lower of
// a pair. Everything else is done on each as an f32.
#include "isa/ptx/read/reader.h"

static bool is_pair(const PtxType *type) {
    return type->type == TYPE_B32;
}

static const char *single_name(Half half) {
    return half == HALF_F16 ? "f16" : "bf16";
}

static uint32_t ones(Half half) {
    return half == HALF_F16 ? 0x3C003C00 : 0x3F803F80;
}

static Operand widen(Reader *r, Half half, Operand value) {
    if (half == HALF_BF16)
        return reader_compute(r, OP_SHL, TYPE_B32, value, immediate(16), NO_OPERAND);
    return reader_compute(r, OP_WIDEN_F16, TYPE_NONE, value, NO_OPERAND, NO_OPERAND);
}

static Operand narrow(Reader *r, Half half, Type from, Operand value, Rounding rounding) {
    Operand result = reader_temporary(r, TYPE_U32);
    Opcode opcode = half == HALF_F16 ? OP_NARROW_F16 : OP_NARROW_BF16;
    reader_add(r, step_of(opcode, from, result, value, NO_OPERAND, NO_OPERAND))->code.rounding =
        rounding;
    return result;
}

// Only on the way to an f64 does a NaN keep its sign and payload.
static const char f64_from_f16[] =
    "cvt.f32.f16 %t0, $1; cvt.s32.s16 %t1, $1; shl.b32 %t1, %t1, 13; or.b32 %t1, %t1, 0x7F800000;"
    "setp.nan.f32 %q0, %t0, %t0; selp.b32 %t0, %t1, %t0, %q0; cvt.M.f64.f32 $0, %t0;";

static void convert_from_half(Reader *r, Statement *s) {
    const PtxType *to = s->types[0];
    Operand wide = widen(r, s->types[1]->half, reader_operand(r, s, 1, TYPE_U16));
    s->terms[s->term_count] = (Term){.kind = TERM_REGISTER, .operand = wide, .bytes = 4};
    s->arguments[1].terms = &s->terms[s->term_count];
    if (to->half == s->types[1]->half)
        reader_expand(r, s, "cvt.M.f32.f32 %%t0, $1; cvt.rn.T.f32 $0, %%t0;");
    else
        reader_expand(r, s, "cvt.M.T.f32 $0, $1;");
}

// An f64 holds all but the longest integers. Those keep a last bit that says they lost some, so
// that they are still rounded as if only once.
static void convert_integer_to_half(Reader *r, Statement *s) {
    if (type_bytes(s->types[1]->type) < 8)
        reader_expand(r, s, "cvt.rn.f64.S %%w0, $1; cvt.M.T.f64 $0, %%w0;");
    else
        reader_expand(r, s,
                      "cvt.rz.f64.S %%w0, $1; cvt.rzi.S.f64 %%w1, %%w0; setp.ne.b64 %%q0, %%w1, $1;"
                      "selp.b64 %%w1, 1, 0, %%q0; or.b64 %%w0, %%w0, %%w1; cvt.M.T.f64 $0, %%w0;");
}

static void convert_float_to_half(Reader *r, Statement *s) {
    Type from = s->types[1]->type;
    Instruction how = instruction_blank(OP_CVT);
    statement_take_rounding(s, &how);
    Operand value = reader_operand(r, s, 1, from);
    if (how.saturate || how.flush_to_zero) {
        Operand clamped = reader_temporary(r, from);
        reader_convert(r, from, clamped, from, value);
        Instruction *code = &routine_step(r->routine, r->routine->steps->len - 1)->code;
        code->saturate = how.saturate;
        code->flush_to_zero = how.flush_to_zero;
        value = clamped;
    }
    reader_assign(r, reader_argument(r, s, 0), TYPE_U16,
                  narrow(r, s->types[0]->half, from, value, how.rounding));
}

void read_half_conversion(Reader *r, Statement *s, Opcode opcode) {
    (void)opcode;
    const PtxType *to = reader_type(r, s, 0), *from = reader_type(r, s, 1);
    if (r->scanner.failed || is_pair(from) || s->term_count == MAX_TERMS)
        reader_refuse_statement(r, s);
    else if (from->half == HALF_F16 && to->type == TYPE_F64)
        reader_expand(r, s, "%s", f64_from_f16);
    else if (from->half)
        convert_from_half(r, s);
    else if (is_pair(to))
        reader_expand(r, s, "cvt.M.%s.S %%h0, $2; cvt.M.%s.S %%h1, $1; mov.b32 $0, {%%h0, %%h1};",
                      single_name(to->half), single_name(to->half));
    else if (statement_take(s, "relu"))
        reader_expand(r, s, "max.NaN.f32 %%t0, $1, 0f00000000; cvt.M.T.f32 $0, %%t0;");
    else if (!type_is_float(from->type))
        convert_integer_to_half(r, s);
    else
        convert_float_to_half(r, s);
}

// False for a statement that is no such arithmetic.
static bool read_as_fma(Reader *r, Statement *s, const PtxType *type) {
    Operand a = reader_operand(r, s, 1, TYPE_B32), b = immediate(ones(type->half));
    Operand c = immediate(HALF_PAIR_SIGNS); // adding -0 changes nothing
    if (text_is(s->name, "add")) {
        c = reader_operand(r, s, 2, TYPE_B32);
    } else if (text_is(s->name, "sub")) {
        c = reader_compute(r, OP_XOR, TYPE_B32, reader_operand(r, s, 2, TYPE_B32), c, NO_OPERAND);
    } else if (text_among(s->name, "mul fma")) {
        b = reader_operand(r, s, 2, TYPE_B32);
        c = text_is(s->name, "fma") ? reader_operand(r, s, 3, TYPE_B32) : c;
    } else if (text_is(s->name, "neg")) {
        b.bits ^= HALF_PAIR_SIGNS;
    } else if (text_is(s->name, "abs")) {
        a = reader_compute(r, OP_AND, TYPE_B32, a, immediate(~HALF_PAIR_SIGNS), NO_OPERAND);
    } else {
        return false;
    }
    Opcode opcode = type->half == HALF_F16 ? OP_FMA_F16X2 : OP_FMA_BF16X2;
    Operand result = reader_result(r, reader_argument(r, s, 0), TYPE_B32);
    reader_add(r, step_of(opcode, TYPE_NONE, result, a, b, c))->contracts =
        !statement_take(s, "rn") && text_among(s->name, "add sub mul");
    return true;
}

// Sets %t0 and %t1 to the lower and upper float of an argument, or %t2 and %t3 for the next.
static void append_widening(GString *text, const PtxType *type, unsigned argument, unsigned first) {
    g_string_append_printf(text, "shr.u32 %%t%u, $%u, 16;", first + 1, argument);
    g_string_append_printf(text, "cvt.f32.%s %%t%u, $%u; cvt.f32.%s %%t%u, %%t%u;",
                           single_name(type->half), first, argument, single_name(type->half),
                           first + 1, first + 1);
}

static void append_narrowing(GString *text, const PtxType *type) {
    g_string_append(text, is_pair(type) ? "cvt.rn.T.f32 $0, %t1, %t0;" : "cvt.rn.T.f32 $0, %t0;");
}

static void append_comparison(GString *text, const Statement *s, const PtxType *type) {
    const char *other = s->argument_count > 3 ? ", $3" : "";
    g_string_append_printf(text, "setp.M.f32 %%q0, %%t0, %%t2%s; setp.M.f32 %%q1, %%t1, %%t3%s;",
                           other, other);
    if (text_is(s->name, "setp")) {
        g_string_append(text, is_pair(type) ? "mov.pred $0, %q0; mov.pred $p, %q1;"
                                            : "mov.pred $0, %q0;");
        return;
    }
    uint32_t truth = s->types[0]->half ? ones(s->types[0]->half) : UINT32_MAX;
    g_string_append_printf(text, "selp.b32 %%t0, %u, 0, %%q0; selp.b32 %%t1, %u, 0, %%q1;", truth,
                           truth);
    g_string_append(text, is_pair(type) ? "prmt.b32 $0, %t0, %t1, 0x5410;" : "mov.b32 $0, %t0;");
}

static void read_one_by_one(Reader *r, Statement *s, const PtxType *type) {
    g_autoptr(GString) text = g_string_new(NULL);
    bool is_binary = s->argument_count > 2;
    append_widening(text, type, 1, 0);
    if (is_binary)
        append_widening(text, type, 2, 2);
    if (text_among(s->name, "set setp")) {
        append_comparison(text, s, type);
    } else {
        for (unsigned i = 0; i < 2; i++)
            g_string_append_printf(
                text, is_binary ? "%.*s.M.f32 %%t%u, %%t%u, %%t%u;" : "%.*s.M.f32 %%t%u, %%t%u;",
                TEXT(s->name), i, i, i + 2);
        append_narrowing(text, type);
    }
    reader_expand(r, s, "%s", text->str);
}

static void clamp_result(Reader *r, Statement *s, const PtxType *type) {
    g_autoptr(GString) text = g_string_new(NULL);
    append_widening(text, type, 0, 0);
    g_string_append(text, "cvt.sat.f32.f32 %t0, %t0; cvt.sat.f32.f32 %t1, %t1;");
    append_narrowing(text, type);
    reader_expand(r, s, "%s", text->str);
}

void read_half(Reader *r, Statement *s, Opcode opcode) {
    (void)opcode;
    const PtxType *type = s->types[s->type_count - 1];
    bool saturates = statement_take(s, "sat"), rectifies = statement_take(s, "relu");
    if (!type->half && text_is(s->name, "set"))
        reader_expand(r, s, "set.M.f32.S %%t0, $1, $2; cvt.rn.T.f32 $0, %%t0;");
    else if (!type->half || (type->half == HALF_F16 && statement_take(s, "ftz")))
        reader_refuse_statement(r, s);
    else if (text_among(s->name, "min max set setp ex2 tanh"))
        read_one_by_one(r, s, type);
    else if (!read_as_fma(r, s, type))
        reader_refuse_statement(r, s);
    if (saturates)
        clamp_result(r, s, type);
    if (rectifies)
        reader_expand(r, s, "max.NaN.T $0, $0, 0;");
}
