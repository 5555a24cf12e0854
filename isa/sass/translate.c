// From a kernel's machine code to a Kernel: list its instructions, lay out its memory, read each
// instruction, and tie them together.
#include "isa/flow.h"
#include "isa/ptx/finish.h"
#include "isa/sass/translator.h"

enum { ASSERTION_BYTES = 32, MOST_STACK_BYTES = 512 << 10 };

static bool mentions(const Translator *t, const char *words) {
    for (unsigned i = 0; i < t->listing.instructions->len; i++) {
        Text text = sass_listing_at(&t->listing, i)->text;
        if (g_strstr_len(text.start, (gssize)text.length, words))
            return true;
    }
    return false;
}

static void list_instructions(Translator *t) {
    sass_listing_add(&t->listing, t->module, text_of(t->entry->name), t->options);
    if (!t->listing.instructions->len)
        sass_refuse_because(t, "there is no machine code for %s", t->entry->name);
    t->callees = module_pointed_functions(t->ptx);
    for (unsigned i = 0; i < t->callees->len && mentions(t, "CALL.ABS.NOINC R"); i++)
        sass_listing_add(&t->listing, t->module,
                         text_of(((Definition *)t->callees->pdata[i])->name), t->options);
    sass_name_library(t);
}

// The symbols start as the PTX kernel's, under the same numbers.
static void copy_symbols(Translator *t) {
    t->symbols = symbols_new(t->entry->parameter_bytes);
    for (unsigned i = PARAMETERS_SYMBOL + 1; i < t->twin->symbol_count; i++) {
        Symbol symbol = t->twin->symbols[i];
        symbol.name = g_strdup(symbol.name);
        if (symbol.kind == SYMBOL_LOCAL) // ptxas lays out the frame afresh
            symbol.elements = 0;
        g_array_append_val(t->symbols.list, symbol);
        if (symbol.kind == SYMBOL_LOCAL && strcmp(symbol.name, "local") == 0)
            t->symbols.local = (int)i;
        else if (strcmp(symbol.name, "shared") == 0 && symbol.type == TYPE_U8 && !symbol.index &&
                 symbol.elements == t->twin->shared_bytes)
            t->symbols.shared = (int)i;
    }
}

// A block's shared memory starts with an area that only cooperative groups use. A thread's local
// memory is its stack, whose size the compiler knows unless it recurses or calls through a pointer.
static void lay_out_memory(Translator *t, Kernel *kernel) {
    const char *name = t->entry->name;
    SassData shared = sass_data_read(sass_section(t->module, ".nv.shared.", text_of(name)));
    t->shared_origin = mentions(t, "c[0x0][0x6c]") ? 0 : RESERVED_SHARED_BYTES;
    kernel->shared_origin = t->shared_origin;
    kernel->shared_bytes = MAX(shared.bytes, RESERVED_SHARED_BYTES) - t->shared_origin +
                           t->options->dynamic_shared_bytes;
    sass_data_clear(&shared);

    uint32_t known = sass_attribute(t->module, "EIATTR_MIN_STACK_SIZE", name);
    uint32_t frame = sass_attribute(t->module, "EIATTR_FRAME_SIZE", name);
    kernel->stack_bytes = t->twin->stack_bytes;
    if (!kernel->stack_bytes && (known == UINT32_MAX || mentions(t, "CALL.REL.NOINC R")))
        kernel->stack_bytes = t->options->stack_bytes ? t->options->stack_bytes : USUAL_STACK_BYTES;
    uint64_t top = MAX(known == UINT32_MAX ? 0 : known, frame) + kernel->stack_bytes;
    if (top - kernel->stack_bytes > MOST_STACK_BYTES)
        sass_refuse_because(t, "the machine code needs more local memory than a thread can have");
    t->stack_top = (uint32_t)ptx_align(top, MAX_ACCESS_BYTES);
    bool asserts = sass_listing_label(&t->listing, text_of("__assertfail")) != NO_PC;
    kernel->local_bytes = t->stack_top + (asserts ? ASSERTION_BYTES : 0);
}

// What has no line of its own, such as the compiler's division, takes that of its first call.
static void lend_lines(Translator *t) {
    GArray *all = t->listing.instructions;
    g_autoptr(GHashTable) lent = g_hash_table_new(NULL, NULL); // by the function's address
    int calling_line = 0, line = 0;
    for (unsigned i = 0; i < all->len; i++) {
        Listed *listed = &g_array_index(all, Listed, i);
        if (listed->starts_function)
            line = GPOINTER_TO_INT(g_hash_table_lookup(lent, GUINT_TO_POINTER(listed->address)));
        listed->line = listed->line ? listed->line : line;
        calling_line = listed->line ? listed->line : calling_line;
        Text text = listed->text;
        sass_take_until(&text, "`");
        if (!sass_take_prefix(&text, "`("))
            continue;
        void *callee =
            GUINT_TO_POINTER(sass_listing_label(&t->listing, sass_take_until(&text, ")")));
        if (!g_hash_table_contains(lent, callee))
            g_hash_table_insert(lent, callee, GINT_TO_POINTER(calling_line));
    }
}

static void read_instructions(Translator *t) {
    lend_lines(t);
    for (unsigned i = 0; i < t->listing.instructions->len && !t->failed; i++)
        sass_read_instruction(t, sass_listing_at(&t->listing, i));
    if (t->failed)
        return;
    const Instruction *last = sass_last(t);
    if (last->guard.kind || (last->opcode != OP_BRA && last->opcode != OP_EXIT))
        sass_refuse_because(t, "the machine code of %s runs past its end", t->entry->name);
    sass_add_library(t);
}

static uint32_t resolve(Translator *t, Kernel *kernel, uint32_t address, bool is_join) {
    uint32_t pc = kernel_pc_at(kernel, address);
    if (pc == NO_PC)
        sass_refuse_because(t, "the machine code goes to 0x%x, where it has no instruction",
                            address);
    else
        kernel->code[pc].is_join |= is_join;
    return pc;
}

static void resolve_labels(Translator *t, Kernel *kernel) {
    for (Instruction *code = kernel->code; code < kernel->code + kernel->length; code++) {
        if (strchr(opcode_info(code->opcode)->operands, 'l'))
            code->src[0].bits =
                resolve(t, kernel, (uint32_t)code->src[0].bits, code->opcode == OP_EXPECT_JOIN);
        if (code->join != NO_PC)
            code->join = resolve(t, kernel, code->join, true);
    }
}

// Timing models look at an instruction's first part, so the principal one moves there.
static void put_principals_first(Kernel *kernel) {
    for (Instruction *code = kernel->code; code < kernel->code + kernel->length; code++) {
        Instruction first = *code, principal = code[first.prepared];
        if (!first.prepared)
            continue;
        memmove(code + 1, code, first.prepared * sizeof *code);
        code[1].fused = true;
        code[1].is_join = false;
        code[1].prepared = 0;
        *code = principal;
        code->fused = false;
        code->is_join = first.is_join;
        code->prepared = first.prepared;
    }
}

static void take_results(Translator *t, Kernel *kernel) {
    if (t->symbols.shared)
        symbols_at(&t->symbols, t->symbols.shared)->elements = kernel->shared_bytes;
    if (t->symbols.local)
        symbols_at(&t->symbols, t->symbols.local)->elements = kernel->local_bytes;
    kernel->name = g_strdup(t->entry->name);
    kernel->is_cuda = true;
    kernel->charged_registers = sass_attribute(t->module, "EIATTR_REGCOUNT", t->entry->name);
    kernel->length = t->machine_code->len;
    kernel->code = g_array_steal(t->code, NULL);
    kernel->machine_code = g_array_steal(t->machine_code, NULL);
    kernel->symbol_count = t->symbols.list->len;
    kernel->symbols = g_array_steal(t->symbols.list, NULL);
    kernel->table_bytes = t->tables->len;
    kernel->tables = g_byte_array_steal(t->tables, NULL);
    if (kernel->symbol_count > MAX_SYMBOLS)
        sass_refuse_because(t, "the machine code has too many shared variables");
}

static void build_kernel(Translator *t, Kernel *kernel) {
    list_instructions(t);
    copy_symbols(t);
    lay_out_memory(t, kernel);
    sass_read_banks(t);
    read_instructions(t);
    take_results(t, kernel);
    if (!t->failed)
        resolve_labels(t, kernel);
    if (t->failed)
        return;
    finish_cuda_kernel(kernel, t->entry->parameter_bytes);
    sass_aim_shared_accesses(t, kernel);
    put_principals_first(kernel);
    if (sass_pack_registers(kernel))
        flow_analyse(kernel);
    else
        sass_refuse_because(t, "the machine code uses too many predicates");
}

bool sass_translate(const SassModule *module, const PtxModule *ptx, unsigned entry,
                    const PtxOptions *options, Kernel *kernel, Diagnostics *diagnostics) {
    Kernel twin;
    *kernel = (Kernel){0};
    if (!ptx_translate(ptx, entry, options, &twin, diagnostics))
        return false;
    g_autoptr(GArray) code = g_array_new(false, false, sizeof(Instruction));
    g_autoptr(GArray) machine_code = g_array_new(false, false, sizeof(MachineInstruction));
    g_autoptr(GByteArray) tables = g_byte_array_new();
    Translator t = {.module = module,
                    .ptx = ptx,
                    .entry = ptx_entry(ptx, entry),
                    .options = options,
                    .twin = &twin,
                    .diagnostics = diagnostics,
                    .listing = sass_listing_new(),
                    .code = code,
                    .machine_code = machine_code,
                    .tables = tables};
    build_kernel(&t, kernel);
    if (t.failed) {
        kernel_clear(kernel);
        *kernel = (Kernel){0};
    }
    sass_clear_banks(&t);
    symbols_clear(&t.symbols);
    g_ptr_array_unref(t.callees);
    sass_listing_clear(&t.listing);
    kernel_clear(&twin);
    return !t.failed;
}
