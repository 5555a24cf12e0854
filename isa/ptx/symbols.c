#include "isa/ptx/symbols.h"

typedef struct {
    const char *declared_at;
    unsigned alignment;
    int symbol;
} Placing;

static int add_symbol(Symbols *symbols, const char *name, SymbolKind kind, uint64_t bytes) {
    Symbol symbol = {.name = g_strdup(name), .kind = kind, .type = TYPE_U8, .elements = bytes};
    g_array_append_val(symbols->list, symbol);
    return (int)symbols->list->len - 1;
}

static void clear_symbol(void *symbol) {
    g_free(((Symbol *)symbol)->name);
}

Symbols symbols_new(unsigned parameter_bytes) {
    Symbols symbols = {.list = g_array_new(false, false, sizeof(Symbol)),
                       .declared = g_hash_table_new(NULL, NULL),
                       .placings = g_array_new(false, false, sizeof(Placing)),
                       .dynamic_alignment = 1,
                       .names_pointers = {[SPACE_SHARED] = true, [SPACE_LOCAL] = true}};
    g_array_set_clear_func(symbols.list, clear_symbol);
    add_symbol(&symbols, "param", SYMBOL_PARAMETERS, parameter_bytes);
    return symbols;
}

void symbols_clear(Symbols *symbols) {
    g_array_unref(symbols->list);
    g_hash_table_unref(symbols->declared);
    g_array_unref(symbols->placings);
}

int symbols_whole(Symbols *symbols, Space space) {
    int *symbol = space == SPACE_SHARED ? &symbols->shared : &symbols->local;
    if (!*symbol)
        *symbol = add_symbol(symbols, space_name(space),
                             space == SPACE_SHARED ? SYMBOL_SHARED : SYMBOL_LOCAL, 0);
    return *symbol;
}

// A function's own variable is mangled as _ZZ<function>E<length><name>, perhaps with _<n> after it.
static char *source_name(Text mangled) {
    g_autofree char *name = g_strndup(mangled.start, mangled.length);
    for (const char *at = name + mangled.length; text_starts(mangled, "_Z") && at > name; at--) {
        if (!g_ascii_isdigit(*at) || g_ascii_isdigit(at[-1]))
            continue;
        char *start;
        uint64_t length = g_ascii_strtoull(at, &start, 10);
        if (length && length <= strlen(start) &&
            g_regex_match_simple("^(E|_[0-9]+)?$", start + length, 0, 0))
            return g_strndup(start, length);
    }
    return g_steal_pointer(&name);
}

int symbols_shared_variable(Symbols *symbols, const Declaration *declared) {
    int symbol = GPOINTER_TO_INT(g_hash_table_lookup(symbols->declared, declared->name.start));
    if (!declared->bytes) {
        symbols->dynamic_alignment = MAX(symbols->dynamic_alignment, declared->alignment);
        symbol = symbols->dynamic;
    }
    if (symbol || symbols->list->len > MOST_SHARED_VARIABLES)
        return symbol;
    g_autofree char *name =
        declared->name.length ? source_name(declared->name) : g_strdup("reserved");
    symbol = add_symbol(symbols, name, SYMBOL_SHARED, declared->bytes);
    g_hash_table_insert(symbols->declared, (void *)declared->name.start, GINT_TO_POINTER(symbol));
    if (declared->bytes)
        g_array_append_vals(symbols->placings,
                            &(Placing){declared->name.start, declared->alignment, symbol}, 1);
    else
        symbols->dynamic = symbol;
    return symbol;
}

static int compare_placings(const void *first, const void *second, void *body) {
    uintptr_t a = (uintptr_t)((const Placing *)first)->declared_at - (uintptr_t)body;
    uintptr_t b = (uintptr_t)((const Placing *)second)->declared_at - (uintptr_t)body;
    return (a > b) - (a < b);
}

uint64_t symbols_place_shared(Symbols *symbols, const char *body, unsigned dynamic_bytes) {
    uint64_t offset = 0;
    g_array_sort_with_data(symbols->placings, compare_placings, (void *)body);
    for (unsigned i = 0; i < symbols->placings->len; i++) {
        Placing placing = g_array_index(symbols->placings, Placing, i);
        Symbol *variable = symbols_at(symbols, placing.symbol);
        offset = round_up(offset, placing.alignment);
        variable->index = (unsigned)offset;
        offset += variable->elements;
    }
    if (symbols->dynamic) {
        offset = round_up(offset, MAX(symbols->dynamic_alignment, MAX_ACCESS_BYTES));
        symbols_at(symbols, symbols->dynamic)->index = (unsigned)offset;
        symbols_at(symbols, symbols->dynamic)->elements = dynamic_bytes;
    }
    return offset + dynamic_bytes;
}

static Symbol *depot_array(const Symbols *symbols, const Depot *depot, unsigned i) {
    return symbols_at(symbols, g_array_index(depot->arrays, int, i));
}

int symbols_local_array(Symbols *symbols, Depot *depot, uint64_t offset) {
    for (unsigned i = 0; i < depot->arrays->len; i++)
        if (depot_array(symbols, depot, i)->index == offset)
            return g_array_index(depot->arrays, int, i);
    if (offset >= depot->bytes || symbols->list->len > MOST_SHARED_VARIABLES / 2)
        return 0;
    g_autofree char *name = g_strdup_printf("local_array_%u", ++symbols->local_arrays);
    int symbol = add_symbol(symbols, name, SYMBOL_LOCAL, 0);
    symbols_at(symbols, symbol)->index = (unsigned)offset;
    g_array_append_val(depot->arrays, symbol);
    return symbol;
}

void symbols_place_local(Symbols *symbols, const Depot *depot, uint64_t frame_start) {
    for (unsigned i = 0; i < depot->arrays->len; i++) {
        uint64_t start = depot_array(symbols, depot, i)->index, end = depot->bytes;
        for (unsigned next = 0; next < depot->arrays->len; next++)
            if (depot_array(symbols, depot, next)->index > start)
                end = MIN(end, depot_array(symbols, depot, next)->index);
        depot_array(symbols, depot, i)->elements = end - start;
    }
    for (unsigned i = 0; i < depot->arrays->len; i++)
        depot_array(symbols, depot, i)->index += (unsigned)(frame_start + depot->offset);
}

void symbols_learn_type(Symbols *symbols, int symbol, Type type) {
    Symbol *array = symbols_at(symbols, symbol);
    if (array->type != TYPE_U8 || array->elements % type_bytes(type))
        return;
    array->type = type == TYPE_B32 ? TYPE_U32 : (type == TYPE_B64 ? TYPE_U64 : type);
    array->elements /= type_bytes(type);
}

uint32_t launch_value_offset(const Symbol *parameters, LaunchValue value) {
    return (uint32_t)(round_up(parameters->elements, 8) + 8 * (uint64_t)value);
}
