// Instructions on 16-bit floats, which PTX keeps in registers of their own size.
#include "isa/ptx/write/writer.h"

static const char *half_name(const Instruction *at) {
    bool is_brain = at->opcode == OP_NARROW_BF16 || at->opcode == OP_FMA_BF16X2 ||
                    at->opcode == OP_ATOM_ADD_BF16;
    return is_brain ? "bf16" : "f16";
}

static const char *word(PtxWriter *w, unsigned index) {
    return ptx_compute(w, TYPE_B32, "mov.b32", "%s", ptx_source(w, index, TYPE_U32));
}

void ptx_write_half(PtxWriter *w) {
    const Instruction *at = w->at;
    unsigned result = at->dst[0].index;
    if (at->opcode == OP_WIDEN_F16) {
        ptx_emit(w, "cvt.u16.u32 %%half, %s", word(w, 0));
        ptx_emit_guarded(w, "cvt.f32.f16 %%r%u, %%half", result);
    } else if (at->type == TYPE_NONE) {
        const char *a = word(w, 0), *b = word(w, 1), *c = word(w, 2);
        ptx_emit_guarded(w, "fma.rn.%sx2 %%r%u, %s, %s, %s", half_name(at), result, a, b, c);
    } else {
        ptx_emit(w, "cvt.%s.%s.%s %%half, %s", rounding_name(at->rounding), half_name(at),
                 type_name(at->type), ptx_source_register(w, 0, at->type));
        ptx_emit_guarded(w, "cvt.u32.u16 %%r%u, %%half", result);
    }
}

void ptx_write_half_atomic(PtxWriter *w, const char *space, const char *address) {
    const Instruction *at = w->at;
    const char *addend = word(w, 1),
               *atomic = ptx_text(w, "atom%s.add.noftz.%s", space, half_name(at));
    if (at->type == TYPE_B32) {
        ptx_emit_guarded(w, "%sx2 %%r%u, [%s], %s", atomic, at->dst[0].index, address, addend);
        return;
    }
    ptx_emit(w, "cvt.u16.u32 %%half, %s", addend);
    ptx_emit_guarded(w, "%s %%half, [%s], %%half", atomic, address);
    ptx_emit_guarded(w, "cvt.u32.u16 %%r%u, %%half", at->dst[0].index);
}
