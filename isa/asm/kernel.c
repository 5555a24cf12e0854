#include "isa/asm/kernel.h"

#include "isa/asm/directives.h"

enum { ARRAY_ALIGNMENT = 16 };

static KernelDraft *kernel_draft_new(const Token *name, unsigned index) {
    KernelDraft *draft = g_new(KernelDraft, 1);
    *draft = (KernelDraft){
        .kernel = {.name = g_strdup(name->text), .line = name->place.line},
        .index = index,
        .code = g_array_new(false, false, sizeof(Instruction)),
        .symbols = g_array_new(false, false, sizeof(Symbol)),
        .slots = g_array_new(false, false, sizeof(ConstantSlot)),
        .argument_accesses = g_array_new(false, false, sizeof(Access)),
        .open_moves = g_array_new(false, false, sizeof(unsigned)),
    };
    labels_init(draft);
    return draft;
}

void kernel_draft_free(void *data) {
    KernelDraft *draft = data;
    g_array_unref(draft->code);
    g_array_unref(draft->symbols);
    g_array_unref(draft->slots);
    g_array_unref(draft->argument_accesses);
    g_array_unref(draft->open_moves);
    g_hash_table_unref(draft->labels);
    g_hash_table_unref(draft->numeric_labels);
    g_array_unref(draft->label_uses);
    g_free(draft);
}

Symbol *kernel_symbol(const KernelDraft *draft, unsigned index) {
    return &g_array_index(draft->symbols, Symbol, index);
}

static int add_symbol(Assembler *as, const Token *name, Symbol symbol) {
    GArray *symbols = as->kernel->symbols;
    if (symbols->len == MAX_SYMBOLS) {
        asm_limit(as, name->place, "a kernel may use at most %d arguments and arrays", MAX_SYMBOLS);
        return NO_SYMBOL;
    }
    symbol.name = g_strdup(name->text);
    g_array_append_val(symbols, symbol);
    return (int)symbols->len - 1;
}

static Name *declare_symbol(Assembler *as, const Token *name, Symbol symbol) {
    int index = add_symbol(as, name, symbol);
    if (index == NO_SYMBOL)
        return NULL;
    Name *declared = asm_declare(as, name);
    declared->kind = NAME_SYMBOL;
    declared->index = (unsigned)index;
    return declared;
}

static void move_name(const char *text, GHashTable *from, GHashTable *to) {
    void *key, *name;
    if (g_hash_table_steal_extended(from, text, &key, &name))
        g_hash_table_insert(to, key, name);
}

// As in C, an argument hides an array or a parameter of its name until the kernel ends.
static void hide_outer_name(Assembler *as) {
    const Name *outer = asm_lookup(as, &as->in.token);
    if (outer && outer->kind != NAME_SYMBOL)
        move_name(as->in.token.text, as->names, as->hidden_names);
}

static bool parse_arguments(Assembler *as) {
    if (!asm_accept(as, "(") || asm_accept(as, ")"))
        return true;
    do {
        Token name;
        Symbol symbol = {.kind = SYMBOL_UNUSED_ARGUMENT, .index = as->kernel->symbols->len};
        hide_outer_name(as);
        if (!asm_take_new_name(as, "an argument", &name) || !declare_symbol(as, &name, symbol))
            return false;
        as->kernel->kernel.argument_count++;
    } while (asm_accept(as, ","));
    return asm_accept(as, ")") || asm_expected(as, "',' or ')' (an argument is just a name)");
}

static bool parse_heading(Assembler *as) {
    KernelDraft *draft = as->kernel;
    if (as->in.token.kind != TOKEN_NAME)
        return asm_expected(as, "a name for the kernel");
    Token name = asm_take(as);
    const KernelDraft *earlier = g_hash_table_lookup(as->kernel_names, name.text);
    if (earlier)
        return asm_error(as, name.place, "there is already a kernel '%s', on line %d", name.text,
                         earlier->kernel.line);
    g_hash_table_insert(as->kernel_names, draft->kernel.name, draft);
    return parse_arguments(as) && asm_expect_end(as);
}

// The names left in a heading after its error may be arguments, whose uses are not to blame.
static void excuse_arguments(Assembler *as) {
    for (; !asm_at_end(as) && !as->stopped; lexer_advance(&as->in)) {
        const Token *name = &as->in.token;
        if (name->kind == TOKEN_NAME && !asm_lookup(as, name) &&
            as->kernel->symbols->len < MAX_SYMBOLS)
            declare_symbol(as, name, (Symbol){.kind = SYMBOL_UNUSED_ARGUMENT});
    }
}

bool asm_kernel(Assembler *as) {
    kernel_close(as);
    if (as->kernels->len == MAX_KERNELS)
        return asm_limit(as, as->in.token.place, "a program may have at most %d kernels",
                         MAX_KERNELS);
    as->kernel = kernel_draft_new(&as->in.token, as->kernels->len);
    g_ptr_array_add(as->kernels, as->kernel);
    if (parse_heading(as))
        return true;
    as->kernel->has_bad_heading = true;
    excuse_arguments(as);
    return false;
}

KernelDraft *kernel_stand_in(Assembler *as, const Token *name, unsigned argument_count) {
    KernelDraft *draft = as->kernel = kernel_draft_new(name, as->kernels->len);
    g_ptr_array_add(as->kernels, draft);
    for (unsigned i = 0; i < argument_count; i++)
        add_symbol(as, &(Token){0}, (Symbol){.kind = SYMBOL_UNUSED_ARGUMENT, .index = i});
    draft->kernel.argument_count = argument_count;
    kernel_close(as);
    return draft;
}

bool asm_kernel_array(Assembler *as, SymbolKind kind) {
    Token name;
    if (!asm_take_new_name(as, "an array", &name))
        return false;
    bool is_shared = kind == SYMBOL_SHARED;
    uint64_t *used = is_shared ? &as->kernel->kernel.shared_bytes : &as->kernel->kernel.local_bytes;
    uint64_t offset = round_up(*used, ARRAY_ALIGNMENT);
    Array shape = {0};
    bool has_shape = asm_shape(as, &shape);
    uint64_t columns = shape.rank > 1 ? shape.size[shape.rank - 1] : 0;
    Name *declared = declare_symbol(
        as, &name, (Symbol){NULL, kind, (unsigned)offset, shape.type, shape.elements, columns});
    if (!declared)
        return false;
    if (!has_shape) {
        declared->kind = NAME_BROKEN;
        return false;
    }
    *used = offset + array_bytes(&shape);
    unsigned limit = is_shared ? MAX_DECLARED_SHARED : MAX_DECLARED_LOCAL;
    const char *space = space_name(is_shared ? SPACE_SHARED : SPACE_LOCAL);
    if (*used > limit)
        return asm_limit(as, name.place, "a kernel may declare at most %u bytes of %s memory",
                         limit, space);
    if (asm_at(as, "="))
        return asm_error(as, as->in.token.place,
                         "%s memory has no first contents; fill it with st instructions", space);
    return asm_expect_end(as);
}

static bool use_argument_as(Assembler *as, Symbol *argument, SymbolKind kind, Place place) {
    if (argument->kind == SYMBOL_UNUSED_ARGUMENT)
        argument->kind = kind;
    bool is_array = argument->kind == SYMBOL_ARRAY_ARGUMENT;
    return argument->kind == kind ||
           asm_error(as, place, "the argument '%s' is used above as %s, so it cannot be %s here",
                     argument->name, is_array ? "an array" : "a number",
                     is_array ? "a number" : "an array");
}

static int program_array_symbol(Assembler *as, const Token *name, unsigned array) {
    for (unsigned i = 0; i < as->kernel->symbols->len; i++) {
        const Symbol *symbol = kernel_symbol(as->kernel, i);
        if (symbol->kind == SYMBOL_ARRAY && symbol->index == array)
            return (int)i;
    }
    return add_symbol(as, name, (Symbol){.kind = SYMBOL_ARRAY, .index = array});
}

static void report_unknown_array(Assembler *as, const Token *name) {
    Suggestion suggestion = {.wrong = name->text};
    for (unsigned i = 0; i < as->arrays->len; i++)
        suggestion_offer(&suggestion, g_array_index(as->arrays, Array, i).name);
    for (unsigned i = 0; i < as->kernel->symbols->len; i++)
        suggestion_offer(&suggestion, kernel_symbol(as->kernel, i)->name);
    if (suggestion.best)
        asm_unknown(as, name->place, "array", &suggestion);
    else
        asm_error(as, name->place, "unknown array '%s'; declare it with .in, .out, .tmp or .shared",
                  name->text);
}

int kernel_array_symbol(Assembler *as, const Token *name) {
    const Name *declared = asm_lookup(as, name);
    if (!declared) {
        if (asm_is_first_report(as, name))
            report_unknown_array(as, name);
        return NO_SYMBOL;
    }
    if (declared->kind == NAME_ARRAY)
        return program_array_symbol(as, name, declared->index);
    if (declared->kind == NAME_SYMBOL) {
        Symbol *symbol = kernel_symbol(as->kernel, declared->index);
        if (symbol->kind == SYMBOL_SHARED || symbol->kind == SYMBOL_LOCAL ||
            use_argument_as(as, symbol, SYMBOL_ARRAY_ARGUMENT, name->place))
            return (int)declared->index;
    } else if (declared->kind != NAME_BROKEN) {
        asm_error(as, name->place, "'%s' is a number, not an array", name->text);
    }
    return NO_SYMBOL;
}

bool kernel_read_argument(Assembler *as, KernelDraft *draft, unsigned symbol, Type type,
                          Place place, Operand *operand) {
    if (!use_argument_as(as, kernel_symbol(draft, symbol), SYMBOL_SCALAR_ARGUMENT, place))
        return false;
    *operand = (Operand){.kind = OPERAND_CONSTANT};
    for (; operand->index < draft->slots->len; operand->index++) {
        const ConstantSlot *slot = &g_array_index(draft->slots, ConstantSlot, operand->index);
        if (slot->symbol == symbol && slot->type == type)
            return true;
    }
    if (draft->slots->len == MAX_CONSTANT_SLOTS)
        return asm_limit(as, place,
                         "a kernel may read at most %d arguments, counting each once for each type",
                         MAX_CONSTANT_SLOTS);
    ConstantSlot slot = {.symbol = symbol, .type = type};
    g_array_append_val(draft->slots, slot);
    return true;
}

bool kernel_settle_moves(Assembler *as, KernelDraft *draft, const Argument *arguments) {
    for (unsigned i = 0; i < draft->open_moves->len; i++) {
        unsigned pc = g_array_index(draft->open_moves, unsigned, i);
        Instruction *move = &g_array_index(draft->code, Instruction, pc);
        unsigned index = (unsigned)move->symbol;
        Symbol *argument = kernel_symbol(draft, index);
        if (argument->kind == SYMBOL_UNUSED_ARGUMENT && arguments && arguments[index].array >= 0)
            argument->kind = SYMBOL_ARRAY_ARGUMENT;
        if (argument->kind == SYMBOL_ARRAY_ARGUMENT) {
            move->opcode = OP_LEA;
            move->type = TYPE_NONE;
            continue;
        }
        move->symbol = NO_SYMBOL;
        if (!kernel_read_argument(as, draft, index, move->type, (Place){move->line, 0},
                                  &move->src[0]))
            return false;
    }
    g_array_set_size(draft->open_moves, 0);
    return true;
}

static bool falls_through(const Instruction *last) {
    return !opcode_leaves(last->opcode) || instruction_is_guarded(last);
}

static void append_exit_if_needed(KernelDraft *draft) {
    Instruction exit = instruction_blank(OP_EXIT);
    exit.timing = instruction_timing(&exit);
    exit.line = draft->kernel.line;
    if (draft->code->len > 0) {
        const Instruction *last = &g_array_index(draft->code, Instruction, draft->code->len - 1);
        if (!falls_through(last) && !draft->label_at_end)
            return;
        exit.line = last->line;
    }
    g_array_append_val(draft->code, exit);
}

void kernel_close(Assembler *as) {
    KernelDraft *draft = as->kernel;
    if (!draft)
        return;
    labels_resolve(as);
    append_exit_if_needed(draft);
    for (unsigned i = 0; i < draft->symbols->len; i++) {
        const Symbol *symbol = kernel_symbol(draft, i);
        if (symbol->kind == SYMBOL_ARRAY)
            continue;
        g_hash_table_remove(as->names, symbol->name);
        move_name(symbol->name, as->hidden_names, as->names);
    }
    as->kernel = NULL;
}

Kernel kernel_finish(KernelDraft *draft) {
    Kernel kernel = draft->kernel;
    kernel.length = draft->code->len;
    kernel.symbol_count = draft->symbols->len;
    kernel.slot_count = draft->slots->len;
    kernel.code = g_array_steal(draft->code, NULL);
    kernel.symbols = g_array_steal(draft->symbols, NULL);
    kernel.slots = g_array_steal(draft->slots, NULL);
    return kernel;
}
