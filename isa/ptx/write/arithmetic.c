// Instructions that compute in registers. Each keeps the table's mnemonic; PTX differs only in
// demanding words that we leave out, and in refusing words that change nothing.
#include "isa/ptx/write/writer.h"

static bool holds_every_value(Type to, Type from) {
    if (type_kind(to) == type_kind(from))
        return type_bytes(to) >= type_bytes(from);
    return type_kind(to) == KIND_SIGNED && type_bytes(to) > type_bytes(from);
}

static bool saturates(const Instruction *at) {
    if (at->opcode != OP_CVT || type_is_float(at->type))
        return at->saturate;
    return at->saturate && !type_is_float(at->from_type) &&
           !holds_every_value(at->type, at->from_type);
}

// Stating the rounding of an add or a multiply also forbids ptxas to fuse the two.
static const char *precision(PtxWriter *w) {
    const Instruction *at = w->at;
    unsigned modifiers = opcode_info(at->opcode)->modifiers;
    if (at->approximate || modifiers & MOD_ALWAYS_APPROX)
        return ".approx";
    if (at->integral)
        return ptx_text(w, ".%si", rounding_name(at->rounding));
    if (!type_is_float(at->type))
        return modifiers & MOD_LO ? ".lo" : "";
    bool is_exact =
        type_is_float(at->from_type) && type_bytes(at->from_type) <= type_bytes(at->type);
    return modifiers & MOD_ROUND && !is_exact ? ptx_text(w, ".%s", rounding_name(at->rounding))
                                              : "";
}

static const char *mnemonic(PtxWriter *w) {
    const Instruction *at = w->at;
    Opcode opcode = at->opcode == OP_MAD && type_is_float(at->type) ? OP_FMA : at->opcode;
    const OpcodeInfo *info = opcode_info(opcode);
    bool ignores_sign = opcode == OP_AND || opcode == OP_OR || opcode == OP_XOR ||
                        opcode == OP_NOT || opcode == OP_SHL;
    return ptx_text(w, "%s%s%s%s%s%s.%s%s%s", info->mnemonic, at->compare ? "." : "",
                    compare_name(at->compare), precision(w), at->flush_to_zero ? ".ftz" : "",
                    saturates(at) ? ".sat" : "",
                    type_name(ignores_sign ? ptx_bits_type(at->type) : at->type),
                    at->from_type ? "." : "", type_name(at->from_type));
}

// For cards without the instruction: 1 - 2 / (e^2x + 1), or x itself where that would cancel.
static void write_tanh_by_ex2(PtxWriter *w) {
    const char *x = ptx_source_register(w, 0, TYPE_F32);
    const char *t = ptx_compute(w, TYPE_F32, "mul.rn.f32", "%s, 2.885390082", x);
    t = ptx_compute(w, TYPE_F32, "ex2.approx.f32", "%s", t);
    t = ptx_compute(w, TYPE_F32, "add.rn.f32", "%s, 1.0", t);
    t = ptx_compute(w, TYPE_F32, "rcp.approx.f32", "%s", t);
    t = ptx_compute(w, TYPE_F32, "fma.rn.f32", "%s, -2.0, 1.0", t);
    const char *size = ptx_compute(w, TYPE_F32, "abs.f32", "%s", x);
    const char *is_small = ptx_compute(w, TYPE_PRED, "setp.lt.f32", "%s, 0.005", size);
    ptx_emit_guarded(w, "selp.f32 %%r%u, %s, %s, %s", w->at->dst[0].index, x, t, is_small);
}

// ptxas gets bfe wrong for a field beyond bit 31, so any that may be is spelt out in shifts.
static void write_field_by_shifts(PtxWriter *w) {
    const char *shift_right = ptx_text(w, "shr.%s", type_name(w->at->type));
    const char *value = ptx_source(w, 0, w->at->type);
    const char *start =
        ptx_compute(w, TYPE_U32, "and.b32", "%s, 255", ptx_source_integer(w, 1, TYPE_U32));
    const char *length =
        ptx_compute(w, TYPE_U32, "and.b32", "%s, 255", ptx_source_integer(w, 2, TYPE_U32));
    length = ptx_compute(w, TYPE_U32, "min.u32", "%s, 32", length);
    const char *rest = ptx_compute(w, TYPE_U32, "sub.u32", "32, %s", length);
    value = ptx_compute(w, TYPE_B32, shift_right, "%s, %s", value, start);
    value = ptx_compute(w, TYPE_B32, "shl.b32", "%s, %s", value, rest);
    ptx_emit_guarded(w, "%s %%r%u, %s, %s", shift_right, w->at->dst[0].index, value, rest);
}

static void write_directly(PtxWriter *w) {
    const Instruction *at = w->at;
    OperandSlot slots[MAX_OPERANDS];
    unsigned count = instruction_slots(at, slots);
    const char *operands = ptx_operand(w, slots);
    for (const OperandSlot *slot = slots + 1; slot < slots + count; slot++)
        operands = ptx_text(w, "%s, %s", operands, ptx_operand(w, slot));
    ptx_emit_guarded(w, "%s %s", mnemonic(w), operands);
}

static bool field_lies_inside(const Instruction *at) {
    return at->src[1].kind == OPERAND_IMMEDIATE && at->src[2].kind == OPERAND_IMMEDIATE &&
           at->src[2].bits > 0 && at->src[1].bits + at->src[2].bits <= 32;
}

void ptx_write_arithmetic(PtxWriter *w) {
    if (w->at->opcode == OP_TANH && w->capability < 75)
        write_tanh_by_ex2(w);
    else if (w->at->opcode == OP_BFE && !field_lies_inside(w->at))
        write_field_by_shifts(w);
    else
        write_directly(w);
}
