// Loads, stores, atomics and addresses, in the shapes that nvcc gives ptxas for A[i + k].
#include "isa/ptx/write/writer.h"

#include <inttypes.h>

enum { MAX_FOLDED_BYTES = 1 << 23 }; // what a machine instruction's own offset can reach

typedef struct {
    Space space;
    const char *address; // without its brackets
} Location;

static const char *constant_variable(PtxWriter *w, const Symbol *symbol) {
    g_autofree char *name =
        symbol->kind == SYMBOL_ARRAY ? ptx_constant_name(w->program, symbol->index) : NULL;
    return name ? ptx_text(w, "%s", name) : NULL;
}

static Space symbol_home(const Symbol *symbol) {
    if (symbol->kind == SYMBOL_SHARED)
        return SPACE_SHARED;
    return symbol->kind == SYMBOL_LOCAL ? SPACE_LOCAL : SPACE_GLOBAL;
}

static const char *displaced(PtxWriter *w, const char *base, int64_t bytes) {
    return bytes ? ptx_text(w, "%s+%" PRId64, base, bytes) : base;
}

static const char *whole_index(PtxWriter *w) {
    const char *index = ptx_source_register(w, 0, TYPE_S32);
    return w->at->offset ? ptx_compute(w, TYPE_S32, "add.s32", "%s, %d", index, w->at->offset)
                         : index;
}

// Only global memory needs 64-bit addresses.
static Location element_location(PtxWriter *w) {
    const Instruction *at = w->at;
    const Symbol *symbol = &w->kernel->symbols[at->symbol];
    const char *variable = constant_variable(w, symbol);
    Space space = variable ? SPACE_CONST : symbol_home(symbol);
    const char *base = variable ? variable : ptx_symbol(w, (unsigned)at->symbol);
    unsigned size = type_bytes(at->type);
    int64_t bytes = (int64_t)at->offset * size;
    bool folds = ABS(bytes) < MAX_FOLDED_BYTES;
    if (folds && at->src[0].kind == OPERAND_NONE)
        return (Location){space, displaced(w, base, bytes)};
    const char *index = folds ? ptx_source_register(w, 0, TYPE_S32) : whole_index(w), *address;
    if (variable)
        base = ptx_compute(w, TYPE_U32, "mov.u32", "%s", variable);
    if (space == SPACE_GLOBAL)
        address = ptx_compute(w, TYPE_U64, "add.s64", "%s, %s", base,
                              ptx_compute(w, TYPE_S64, "mul.wide.s32", "%s, %u", index, size));
    else
        address = ptx_compute(w, TYPE_U32, "mad.lo.s32", "%s, %u, %s", index, size, base);
    return (Location){space, displaced(w, address, folds ? bytes : 0)};
}

// The address of a constant array is that of its copy in global memory.
static Location pointer_location(PtxWriter *w) {
    Space space = w->at->space;
    if (space == SPACE_CONST || (space == SPACE_GENERIC && !w->points_outside_global))
        space = SPACE_GLOBAL;
    const char *address = ptx_source(w, 0, TYPE_U64);
    if (space != SPACE_GENERIC)
        address = ptx_compute(w, TYPE_U64, ptx_text(w, "cvta.to.%s.u64", space_name(space)), "%s",
                              address);
    return (Location){space, displaced(w, address, w->at->offset)};
}

static const char *space_word(PtxWriter *w, Space space) {
    return space == SPACE_GENERIC ? "" : ptx_text(w, ".%s", space_name(space));
}

static Type access_type(const Instruction *at) {
    switch (at->opcode) {
    case OP_ATOM_ADD:
    case OP_RED_ADD: return at->type == TYPE_S64 ? TYPE_U64 : at->type;
    default:
        return opcode_info(at->opcode)->section == SECTION_ATOMIC &&
                       opcode_info(at->opcode)->types >> TYPE_B32 & 1
                   ? ptx_bits_type(at->type)
                   : at->type;
    }
}

static const char *mnemonic(PtxWriter *w, Space space) {
    const Instruction *at = w->at;
    g_auto(GStrv) words = g_strsplit(opcode_info(at->opcode)->mnemonic, ".", 2);
    bool is_volatile = at->is_volatile && space != SPACE_LOCAL && space != SPACE_CONST;
    return ptx_text(w, "%s%s%s%s%s%s.%s", words[0], is_volatile ? ".volatile" : "",
                    space_word(w, space), words[1] ? "." : "", words[1] ? words[1] : "",
                    at->vector > 1 ? ptx_text(w, ".v%u", at->vector) : "",
                    type_name(access_type(at)));
}

// For cards without the instruction: tries again until no other thread has come between.
static void write_f64_add_by_cas(PtxWriter *w, Location location) {
    const Instruction *at = w->at;
    const char *space = space_word(w, location.space), *addend = ptx_source(w, 1, TYPE_F64);
    const char *label = ptx_text(w, "L%td", at - w->kernel->code);
    ptx_emit_guarded(w, "bra %s_retry", label);
    ptx_emit(w, "bra %s_done", label);
    ptx_label(w, ptx_text(w, "%s_retry", label));
    const char *old =
        ptx_compute(w, TYPE_B64, ptx_text(w, "ld.volatile%s.b64", space), "[%s]", location.address);
    const char *sum = ptx_compute(w, TYPE_F64, "add.rn.f64", "%s, %s", old, addend);
    const char *found = ptx_compute(w, TYPE_B64, ptx_text(w, "atom%s.cas.b64", space),
                                    "[%s], %s, %s", location.address, old, sum);
    ptx_emit(w, "@%s bra %s_retry", ptx_compute(w, TYPE_PRED, "setp.ne.b64", "%s, %s", found, old),
             label);
    if (at->opcode == OP_ATOM_ADD)
        ptx_emit(w, "mov.b64 %%rd%u, %s", at->dst[0].index, old);
    ptx_label(w, ptx_text(w, "%s_done", label));
}

void ptx_write_access(PtxWriter *w) {
    const Instruction *at = w->at;
    Location location = at->symbol == NO_SYMBOL ? pointer_location(w) : element_location(w);
    if (at->opcode == OP_ATOM_ADD_F16 || at->opcode == OP_ATOM_ADD_BF16) {
        ptx_write_half_atomic(w, space_word(w, location.space), location.address);
        return;
    }
    if ((at->opcode == OP_ATOM_ADD || at->opcode == OP_RED_ADD) && at->type == TYPE_F64 &&
        w->capability < 60) {
        write_f64_add_by_cas(w, location);
        return;
    }
    OperandSlot slots[MAX_OPERANDS];
    unsigned count = instruction_slots(at, slots);
    const char *operands = NULL;
    for (const OperandSlot *slot = slots; slot < slots + count; slot++) {
        const char *operand = slot->role == ROLE_MEMORY ? ptx_text(w, "[%s]", location.address)
                                                        : ptx_operand(w, slot);
        operands = operands ? ptx_text(w, "%s, %s", operands, operand) : operand;
    }
    ptx_emit_guarded(w, "%s %s", mnemonic(w, location.space), operands);
}

static const char *element_bytes(PtxWriter *w, unsigned index) {
    const Symbol *symbol = &w->kernel->symbols[index];
    if (symbol->kind == SYMBOL_ARRAY_ARGUMENT)
        return ptx_text(w, "%%%s", ptx_parameter(w, (PtxParameter){PTX_ELEMENT_BYTES, index}));
    bool is_named = symbol->kind == SYMBOL_ARRAY;
    return ptx_text(w, "%u",
                    type_bytes(is_named ? w->program->arrays[symbol->index].type : symbol->type));
}

void ptx_write_lea(PtxWriter *w) {
    unsigned symbol = (unsigned)w->at->symbol;
    Space space = symbol_home(&w->kernel->symbols[symbol]);
    const char *base = ptx_symbol(w, symbol);
    if (space != SPACE_GLOBAL)
        base = ptx_compute(w, TYPE_U64, "cvt.u64.u32", "%s", base);
    base = ptx_compute(w, TYPE_U64, ptx_text(w, "cvta.%s.u64", space_name(space)), "%s", base);
    const char *index = whole_index(w);
    ptx_emit_guarded(w, "mad.wide.s32 %%rd%u, %s, %s, %s", w->at->dst[0].index, index,
                     element_bytes(w, symbol), base);
}
