// The module, and each kernel's instructions in turn under the source lines that they came from.
#include "isa/flow.h"
#include "isa/ptx/write/writer.h"

#include <inttypes.h>

enum {
    CONSTANT_MEMORY_BYTES = 64 << 10,
    BLOCK_REGISTERS = 64 << 10,
};

char *ptx_kernel_name(const Kernel *kernel) {
    return g_strdelimit(g_strconcat("kernel_", kernel->name, NULL), ".", '$');
}

char *ptx_constant_name(const Program *program, unsigned array) {
    if (program->arrays[array].role != ARRAY_CONST)
        return NULL;
    uint64_t end = 0;
    for (unsigned i = 0; i <= array; i++)
        if (program->arrays[i].role == ARRAY_CONST)
            end += round_up(array_bytes(&program->arrays[i]), MAX_ACCESS_BYTES);
    return end <= CONSTANT_MEMORY_BYTES ? g_strconcat("const_", program->arrays[array].name, NULL)
                                        : NULL;
}

// ptxas takes only ASCII, even in a comment.
static void append_comment(const char *indent, const char *text, GString *out) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_string_append_printf(out, "%s// ", indent);
    for (const char *at = g_strstrip(valid); *at; at = g_utf8_next_char(at))
        g_string_append_c(out, g_ascii_isprint(*at) ? *at : (*at == '\t' ? ' ' : '?'));
    g_string_append_c(out, '\n');
}

static void survey_launches(PtxWriter *w) {
    const Program *program = w->program;
    w->has_flat_blocks = true;
    for (unsigned i = 0; i < program->launch_count; i++) {
        Dim3 block = program->launches[i].block;
        if (&program->kernels[program->launches[i].kernel] != w->kernel)
            continue;
        w->most_threads = MAX(w->most_threads, dim3_volume(block));
        w->has_partial_warp |= dim3_volume(block) % PTX_WARP_SIZE != 0;
        w->has_flat_blocks &= dim3_volume(block) == block.x;
    }
}

static View slot_view(const OperandSlot *slot) {
    return type_registers(slot->type) == 2 ? VIEW_PAIR : VIEW_WORDS;
}

static void survey_instruction(PtxWriter *w, const Instruction *at) {
    OperandSlot slots[MAX_OPERANDS];
    unsigned count = instruction_slots(at, slots);
    for (const OperandSlot *slot = slots; slot < slots + count; slot++) {
        const Operand *operand = slot->role == ROLE_RESULT ? at->dst : &at->src[slot->index];
        for (unsigned i = 0; operand->kind == OPERAND_REGISTER && i < slot->registers; i++)
            w->views[(operand->index + i) / 2] |= slot_view(slot);
    }
    w->calls += at->opcode == OP_CALL;
    w->uses_halves |= opcode_info(at->opcode)->section == SECTION_HALF ||
                      at->opcode == OP_ATOM_ADD_F16 || at->opcode == OP_ATOM_ADD_BF16;
}

static void update_other_view(PtxWriter *w) {
    if (w->at->dst[0].kind != OPERAND_REGISTER)
        return;
    OperandSlot slots[MAX_OPERANDS];
    instruction_slots(w->at, slots);
    unsigned first = w->at->dst[0].index;
    for (unsigned r = first & ~1U; r < first + slots[0].registers; r += 2)
        if (w->views[r / 2] == VIEW_BOTH && slot_view(slots) == VIEW_PAIR)
            ptx_emit(w, "mov.b64 {%%r%u, %%r%u}, %%rd%u", r, r + 1, r);
        else if (w->views[r / 2] == VIEW_BOTH)
            ptx_emit(w, "mov.b64 %%rd%u, {%%r%u, %%r%u}", r, r, r + 1);
}

static void write_instruction(PtxWriter *w) {
    const OpcodeInfo *info = opcode_info(w->at->opcode);
    if (info->section == SECTION_WARP)
        ptx_write_warp_operation(w);
    else if (info->timing == TIMING_CONTROL)
        ptx_write_control(w);
    else if (info->timing == TIMING_MEMORY)
        ptx_write_access(w);
    else if (info->section == SECTION_HALF)
        ptx_write_half(w);
    else if (w->at->opcode == OP_LEA)
        ptx_write_lea(w);
    else
        ptx_write_arithmetic(w);
    update_other_view(w);
    ptx_keep_carried(w);
}

// Where every `ret` goes; see write_call().
static void write_return(PtxWriter *w) {
    ptx_emit(w, "exit");
    ptx_label(w, "L_return");
    const char *number = ptx_compute(w, TYPE_U32, "ld.local.u32", "[%%stack]");
    ptx_emit(w, "sub.u32 %%stack, %%stack, 4");
    for (unsigned call = 1; call <= w->calls; call++)
        ptx_emit(w, "@%s bra L_after_call_%u",
                 ptx_compute(w, TYPE_PRED, "setp.eq.u32", "%s, %u", number, call), call);
    ptx_emit(w, "exit");
}

static void write_location(PtxWriter *w, int line) {
    if (w->with_lines)
        g_string_append_printf(w->body, "        .loc 1 %d 0\n", line);
}

static void write_body(PtxWriter *w) {
    const Kernel *kernel = w->kernel;
    g_autofree bool *is_target = flow_find_targets(kernel);
    for (uint32_t pc = 0; pc < kernel->length; pc++)
        survey_instruction(w, &kernel->code[pc]);
    g_autofree uint16_t *carried = ptx_find_carried_predicates(w);
    write_location(w, kernel->line);
    ptx_write_start(w);
    g_string_append_c(w->body, '\n');
    for (uint32_t pc = 0; pc < kernel->length; pc++) {
        w->at = &kernel->code[pc];
        write_location(w, w->at->line);
        if (is_target[pc])
            ptx_label(w, ptx_text(w, "L%u", pc));
        ptx_fetch_carried(w, carried[pc]);
        if (w->at->line > 0)
            append_comment("    ", w->program->lines[w->at->line - 1], w->body);
        write_instruction(w);
        g_string_chunk_clear(w->texts);
    }
    if (w->calls)
        write_return(w);
}

static void write_kernel(const Program *program, const Kernel *kernel, unsigned capability,
                         bool with_lines, GString *out) {
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1024);
    PtxWriter w = {.program = program,
                   .kernel = kernel,
                   .capability = capability,
                   .with_lines = with_lines,
                   .body = body,
                   .texts = texts};
    survey_launches(&w);
    write_body(&w);
    g_autofree char *name = ptx_kernel_name(kernel);
    g_string_append_printf(out, "\n.visible .entry %s(", name);
    ptx_write_parameters(&w, out);
    g_string_append(out, ")\n");
    // Without this, ptxas may spend more registers on unrolling than so large a block can have.
    if (MAX_REGISTERS * w.most_threads > BLOCK_REGISTERS)
        g_string_append_printf(out, ".maxntid %" PRIu64 "\n", w.most_threads);
    g_string_append(out, "{\n");
    ptx_write_declarations(&w, out);
    g_string_append(out, w.uses_halves ? "        .reg .b16 %half;\n" : "");
    g_string_append_printf(out, "%s}\n", body->str);
}

static bool uses(const Program *program, Opcode opcode) {
    for (const Kernel *k = program->kernels; k < program->kernels + program->kernel_count; k++)
        for (uint32_t pc = 0; pc < k->length; pc++)
            if (k->code[pc].opcode == opcode)
                return true;
    return false;
}

// For an instruction that is not spelt out where it is lacking, so that the driver refuses it
// there.
static unsigned least_target(Opcode opcode) {
    if (opcode == OP_NARROW_BF16 || opcode == OP_ATOM_ADD_BF16)
        return 90;
    if (opcode == OP_FMA_BF16X2 || (opcode >= OP_REDUX_ADD && opcode <= OP_REDUX_XOR))
        return 80;
    return opcode == OP_FMA_F16X2 || opcode == OP_ATOM_ADD_F16 || opcode == OP_ACTIVEMASK ||
                   opcode == OP_MATCH_ANY
               ? 70
               : 0;
}

// The oldest that loses nothing: sm_60 adds f64 atomics, sm_70 lets the lanes of a warp wait for
// each other, and sm_75 adds tanh.
static unsigned choose_target(const Program *program, unsigned capability) {
    unsigned target = capability >= 75 && uses(program, OP_TANH)
                          ? 75
                          : CLAMP(capability / 10 * 10, PTX_OLDEST_CAPABILITY, 70);
    for (Opcode opcode = 0; opcode < WRITTEN_OPCODES; opcode++)
        if (least_target(opcode) > target && uses(program, opcode))
            target = least_target(opcode);
    return target;
}

static const char *choose_version(const Program *program, unsigned target) {
    if (target >= 75)
        return target >= 90 ? "7.8" : "7.0";
    return uses(program, OP_ATOM_ADD_F16) || uses(program, OP_ACTIVEMASK) ? "6.3" : "6.0";
}

static void declare_driver_functions(const Program *program, GString *out) {
    if (uses(program, OP_VPRINTF))
        g_string_append(
            out,
            ".extern .func (.param .b32 count) vprintf(.param .b64 format, .param .b64 values);\n");
    if (uses(program, OP_ASSERT_FAIL))
        g_string_append(out, ".extern .func __assertfail(.param .b64 claim, .param .b64 file, "
                             ".param .b32 line, .param .b64 function, .param .b64 size);\n");
}

static void write_module(const Program *program, unsigned capability, bool with_lines,
                         GString *out) {
    unsigned target = choose_target(program, capability);
    g_string_append_printf(out, ".version %s\n.target sm_%u\n.address_size 64\n\n",
                           choose_version(program, target), target);
    g_string_append(out, with_lines ? ".file 1 \"program.s\"\n" : "");
    declare_driver_functions(program, out);
    g_string_append(out, ".extern .shared .align 16 .b8 shared_memory[];\n");
    for (unsigned i = 0; i < program->array_count; i++) {
        g_autofree char *name = ptx_constant_name(program, i);
        if (name)
            g_string_append_printf(out, ".visible .const .align 16 .b8 %s[%" PRIu64 "];\n", name,
                                   array_bytes(&program->arrays[i]));
    }
    for (unsigned k = 0; k < program->kernel_count; k++)
        write_kernel(program, &program->kernels[k], target, with_lines, out);
}

void ptx_write(const Program *program, unsigned capability, GString *out) {
    append_comment("", program->file, out);
    write_module(program, capability, false, out);
}

void ptx_write_with_lines(const Program *program, GString *out) {
    write_module(program, PTX_NEWEST_CAPABILITY, true, out);
}
