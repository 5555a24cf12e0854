// A kernel's parameters and declarations, and the code that gives each thread the state in which
// the simulator starts it.
#include "isa/flow.h"
#include "isa/ptx/write/writer.h"

#include <inttypes.h>

enum { CLEARED_BYTES = 16 }; // by one store

static bool is_private(const Symbol *symbol) {
    return symbol->kind == SYMBOL_SHARED || symbol->kind == SYMBOL_LOCAL;
}

static bool takes_address(const Kernel *kernel, unsigned symbol) {
    for (const Instruction *at = kernel->code; at < kernel->code + kernel->length; at++)
        if (at->opcode == OP_LEA && at->symbol == (int)symbol)
            return true;
    return false;
}

static void add_parameter(GArray *parameters, PtxParameterKind kind, unsigned index) {
    g_array_append_vals(parameters, &(PtxParameter){kind, index}, 1);
}

GArray *ptx_parameters(const Kernel *kernel) {
    GArray *parameters = g_array_new(false, false, sizeof(PtxParameter));
    for (unsigned i = 0; i < kernel->symbol_count; i++) {
        SymbolKind kind = kernel->symbols[i].kind;
        if (kind == SYMBOL_ARRAY || kind == SYMBOL_ARRAY_ARGUMENT)
            add_parameter(parameters, PTX_POINTER, i);
        if (kind == SYMBOL_ARRAY_ARGUMENT && takes_address(kernel, i))
            add_parameter(parameters, PTX_ELEMENT_BYTES, i);
    }
    for (unsigned i = 0; i < kernel->slot_count; i++)
        add_parameter(parameters, PTX_SCALAR, i);
    if (kernel->shared_bytes || kernel->local_bytes)
        add_parameter(parameters, PTX_CLEAR, 0);
    return parameters;
}

static Type parameter_type(const Kernel *kernel, PtxParameter parameter) {
    switch (parameter.kind) {
    case PTX_POINTER: return TYPE_B64;
    case PTX_SCALAR: return ptx_bits_type(kernel->slots[parameter.index].type);
    case PTX_CLEAR: return TYPE_PRED;
    default: return TYPE_B32;
    }
}

void ptx_write_parameters(PtxWriter *w, GString *out) {
    g_autoptr(GArray) parameters = ptx_parameters(w->kernel);
    for (unsigned i = 0; i < parameters->len; i++) {
        PtxParameter parameter = g_array_index(parameters, PtxParameter, i);
        g_string_append_printf(out, "%s\n        .param .u%u %s", i ? "," : "",
                               32 * type_registers(parameter_type(w->kernel, parameter)),
                               ptx_parameter(w, parameter));
    }
}

static void declare(PtxWriter *w, Type type, const char *name) {
    g_string_append_printf(w->body, "        .reg .%s %s;\n", type_name(type), name);
}

static void load_parameter(PtxWriter *w, PtxParameter parameter) {
    Type type = parameter_type(w->kernel, parameter);
    const char *name = ptx_parameter(w, parameter);
    declare(w, type, ptx_text(w, "%%%s", name));
    if (type == TYPE_PRED)
        ptx_emit(w, "setp.ne.b32 %%%s, %s, 0", name,
                 ptx_compute(w, TYPE_B32, "ld.param.b32", "[%s]", name));
    else if (parameter.kind == PTX_POINTER)
        ptx_emit(w, "cvta.to.global.u64 %%%s, %s", name,
                 ptx_compute(w, TYPE_B64, "ld.param.u64", "[%s]", name));
    else
        ptx_emit(w, "ld.param.%s %%%s, [%s]", type_name(type), name, name);
}

static const char *private_memory(PtxWriter *w, Space space) {
    return ptx_compute(w, TYPE_U32, "mov.u32", "%s_memory", space_name(space));
}

static void locate_private_array(PtxWriter *w, unsigned index) {
    const Symbol *symbol = &w->kernel->symbols[index];
    declare(w, TYPE_B32, ptx_symbol(w, index));
    ptx_emit(w, "add.u32 %s, %s, %u", ptx_symbol(w, index),
             private_memory(w, symbol->kind == SYMBOL_SHARED ? SPACE_SHARED : SPACE_LOCAL),
             symbol->index);
}

static const char *read_special(PtxWriter *w, const char *name) {
    return ptx_compute(w, TYPE_U32, "mov.u32", "%%%s", name);
}

static const char *thread_in_block(PtxWriter *w) {
    const char *place = read_special(w, w->has_flat_blocks ? "tid.x" : "tid.z");
    for (const char *axis = w->has_flat_blocks ? "" : "yx"; *axis; axis++) {
        const char *size = read_special(w, ptx_text(w, "ntid.%c", *axis));
        place = ptx_compute(w, TYPE_U32, "mad.lo.u32", "%s, %s, %s", place, size,
                            read_special(w, ptx_text(w, "tid.%c", *axis)));
    }
    return place;
}

// PTX's own %warpid is a place in the SM, not in the block.
static void load_special(PtxWriter *w, Special special) {
    const char *name = ptx_special(w, special);
    declare(w, TYPE_B32, name);
    if (special == SPECIAL_WARP)
        ptx_emit(w, "shr.u32 %s, %s, 5", name, thread_in_block(w));
    else if (special == SPECIAL_WARP_SIZE)
        ptx_emit(w, "mov.u32 %s, %d", name, PTX_WARP_SIZE);
    else
        ptx_emit(w, "mov.u32 %s, %%%s", name, special_ptx_name(special));
}

static void load_specials(PtxWriter *w) {
    bool is_read[SPECIAL_COUNT] = {0};
    for (const Instruction *at = w->kernel->code; at < w->kernel->code + w->kernel->length; at++)
        for (const Operand *src = at->src; src < at->src + MAX_SOURCES; src++)
            if (src->kind == OPERAND_SPECIAL)
                is_read[src->index] = true;
    for (Special special = 0; special < SPECIAL_COUNT; special++)
        if (is_read[special] && !special_changes(special))
            load_special(w, special);
}

// A write counts if no earlier branch can skip it.
void ptx_find_early_reads(const Kernel *kernel, uint32_t first, uint32_t last,
                          bool early[LOCATION_COUNT]) {
    bool written[LOCATION_COUNT] = {0};
    uint64_t furthest_target = 0;
    for (uint32_t pc = first; pc <= last; pc++) {
        const Instruction *at = &kernel->code[pc];
        Uses uses = instruction_uses(at);
        for (unsigned i = 0; i < uses.read_count; i++)
            early[uses.reads[i]] |= !written[uses.reads[i]];
        for (unsigned i = 0; i < uses.write_count; i++)
            written[uses.writes[i]] |= !instruction_is_guarded(at) && furthest_target <= pc;
        if (at->opcode == OP_BRA || at->opcode == OP_CALL)
            furthest_target = MAX(furthest_target, instruction_target(at));
    }
}

static void clear_registers(PtxWriter *w) {
    bool early[LOCATION_COUNT] = {0};
    ptx_find_early_reads(w->kernel, 0, w->kernel->length - 1, early);
    for (unsigned r = 0; r < w->kernel->registers; r++) {
        View views = w->views[r / 2];
        if (views == VIEW_BOTH || (views == VIEW_WORDS && early[r]))
            ptx_emit(w, "mov.b32 %%r%u, 0", r);
        if (r % 2 == 0 && (views == VIEW_BOTH || (views == VIEW_PAIR && early[r])))
            ptx_emit(w, "mov.b64 %%rd%u, 0", r);
    }
    for (unsigned p = 0; p < w->kernel->predicates; p++) {
        if (early[FIRST_PREDICATE + p])
            ptx_emit(w, "mov.pred %%p%u, 0", p);
        if (w->carried >> p & 1) {
            declare(w, TYPE_U32, ptx_text(w, "%%carried_p%u", p));
            ptx_emit(w, "mov.u32 %%carried_p%u, 0", p);
        }
    }
}

// Clears units `first`, `first + step` and so on, of CLEARED_BYTES each.
static void clear_space(PtxWriter *w, Space space, uint64_t bytes, const char *first,
                        const char *step) {
    const char *name = space_name(space), *start = private_memory(w, space);
    const char *at =
        ptx_compute(w, TYPE_U32, "mad.lo.u32", "%s, %d, %s", first, CLEARED_BYTES, start);
    const char *end = ptx_compute(w, TYPE_U32, "add.u32", "%s, %" PRIu64, start, bytes);
    const char *zero = ptx_compute(w, TYPE_B64, "mov.b64", "0");
    ptx_label(w, ptx_text(w, "L_clear_%s", name));
    ptx_emit(w, ".pragma \"nounroll\"");
    const char *inside = ptx_compute(w, TYPE_PRED, "setp.lt.u32", "%s, %s", at, end);
    ptx_emit(w, "@%s st.%s.v2.b64 [%s], {%s, %s}", inside, name, at, zero, zero);
    ptx_emit(w, "mad.lo.u32 %s, %s, %d, %s", at, step, CLEARED_BYTES, at);
    ptx_emit(w, "@%s bra L_clear_%s", inside, name);
}

static void clear_memory(PtxWriter *w) {
    const Kernel *kernel = w->kernel;
    g_string_append(w->body, "        // The card does not clear shared or local memory.\n");
    ptx_emit(w, "@!%%clear bra.uni L_cleared");
    if (kernel->local_bytes)
        clear_space(w, SPACE_LOCAL, kernel->local_bytes, "0", "1");
    if (kernel->shared_bytes) {
        const char *threads = read_special(w, "ntid.x");
        for (const char *axis = w->has_flat_blocks ? "" : "yz"; *axis; axis++)
            threads = ptx_compute(w, TYPE_U32, "mul.lo.u32", "%s, %s", threads,
                                  read_special(w, ptx_text(w, "ntid.%c", *axis)));
        clear_space(w, SPACE_SHARED, kernel->shared_bytes, thread_in_block(w), threads);
        ptx_emit(w, "bar.sync 0");
    }
    ptx_label(w, "L_cleared");
}

void ptx_write_start(PtxWriter *w) {
    const Kernel *kernel = w->kernel;
    g_autoptr(GArray) parameters = ptx_parameters(kernel);
    for (unsigned i = 0; i < parameters->len; i++)
        load_parameter(w, g_array_index(parameters, PtxParameter, i));
    if (kernel->shared_bytes || kernel->local_bytes)
        clear_memory(w);
    for (unsigned i = 0; i < kernel->symbol_count; i++)
        if (is_private(&kernel->symbols[i])) {
            locate_private_array(w, i);
            w->points_outside_global |= takes_address(kernel, i);
        }
    load_specials(w);
    clear_registers(w);
    if (w->calls) {
        declare(w, TYPE_B32, "%stack");
        ptx_emit(w, "mov.u32 %%stack, call_stack");
        ptx_emit(w, "st.local.u32 [%%stack], %s", ptx_compute(w, TYPE_U32, "mov.u32", "0"));
    }
}

static void declare_range(const char *type, const char *prefix, unsigned count, GString *out) {
    if (count)
        g_string_append_printf(out, "        .reg .%s %%%s<%u>;\n", type, prefix, count);
}

void ptx_write_declarations(PtxWriter *w, GString *out) {
    const Kernel *kernel = w->kernel;
    unsigned pairs = 0;
    for (unsigned r = 0; r < kernel->registers; r += 2)
        pairs = w->views[r / 2] & VIEW_PAIR ? r + 1 : pairs;
    declare_range("b32", "r", kernel->registers, out);
    declare_range("b64", "rd", pairs, out);
    declare_range("pred", "p", kernel->predicates, out);
    declare_range("b32", "t", w->temporaries[TEMPORARY_WORD], out);
    declare_range("u32", "ti", w->temporaries[TEMPORARY_INTEGER], out);
    declare_range("b64", "td", w->temporaries[TEMPORARY_PAIR], out);
    declare_range("pred", "tp", w->temporaries[TEMPORARY_PREDICATE], out);
    if (kernel->local_bytes)
        g_string_append_printf(out, "        .local .align 16 .b8 local_memory[%" PRIu64 "];\n",
                               round_up(kernel->local_bytes, CLEARED_BYTES));
    if (w->calls)
        g_string_append_printf(out, "        .local .u32 call_stack[%d];\n", 1 + MAX_CALL_DEPTH);
}
