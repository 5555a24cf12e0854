// The registers, variables and labels of a function, in their nested braces.
#include "isa/ptx/read/reader.h"

typedef struct {
    Text name;
    uint32_t number;
    bool is_placed;
} Label;

typedef struct {
    GHashTable *names, *ranges, *labels; // each NULL while it is empty
} Scope;

static Scope *scope_at(const Reader *r, unsigned depth) {
    return &g_array_index(r->scopes, Scope, depth);
}

static Scope *innermost(const Reader *r) {
    return scope_at(r, r->scopes->len - 1);
}

static void *look_up(GHashTable *table, Text name) {
    return table ? g_hash_table_lookup(table, &name) : NULL;
}

static void name_free(void *name) {
    g_free(((Name *)name)->cells);
    g_free(name);
}

GArray *reader_scopes_new(void) {
    return g_array_new(false, false, sizeof(Scope));
}

void reader_open_scope(Reader *r) {
    g_array_append_vals(r->scopes, &(Scope){0}, 1);
}

// A label that was used here and not placed is one of the enclosing scope's.
static void pass_label_out(void *key, void *value, void *reader) {
    (void)key;
    const Label *label = value;
    Reader *r = reader;
    if (!label->is_placed && r->scopes->len) {
        uint32_t outer = reader_label(r, label->name);
        g_array_index(r->label_aliases, uint32_t, label->number) = outer;
    } else if (!label->is_placed) {
        scan_fail(&r->scanner, "there is no label '%.*s'", TEXT(label->name));
    }
}

void reader_close_scope(Reader *r) {
    Scope scope = *innermost(r);
    g_array_set_size(r->scopes, r->scopes->len - 1);
    // A failure leaves labels unplaced whose names lie in an expansion, which is about to be freed.
    if (scope.labels && !r->scanner.failed)
        g_hash_table_foreach(scope.labels, pass_label_out, r);
    g_clear_pointer(&scope.labels, g_hash_table_unref);
    g_clear_pointer(&scope.names, g_hash_table_unref);
    g_clear_pointer(&scope.ranges, g_hash_table_unref);
}

Name *reader_declare(Reader *r, const Declaration *declared) {
    GHashTable **table = declared->range ? &innermost(r)->ranges : &innermost(r)->names;
    if (!*table)
        *table = text_table_new(name_free);
    Name *name = g_new(Name, 1);
    *name = (Name){.declared = *declared};
    if (declared->storage == STORAGE_REGISTER)
        name->cells = g_new0(uint32_t, MAX(declared->range, 1));
    g_hash_table_add(*table, name);
    return name;
}

Name *reader_find(const Reader *r, Text name) {
    Name *found = NULL;
    for (unsigned depth = r->scopes->len; !found && depth--;)
        found = look_up(scope_at(r, depth)->names, name);
    return found;
}

// Sets `index` to the register's place in its range.
static Name *find_register(const Reader *r, Text name, uint64_t *index) {
    Text stem = name;
    while (stem.length && g_ascii_isdigit(stem.start[stem.length - 1]))
        stem.length--;
    uint64_t number = stem.length < name.length
                          ? g_ascii_strtoull(name.start + stem.length, NULL, 10)
                          : UINT64_MAX;
    for (unsigned depth = r->scopes->len; depth--;) {
        Name *range = look_up(scope_at(r, depth)->ranges, stem);
        *index = range && number < range->declared.range ? number : 0;
        if (range && number < range->declared.range)
            return range;
        Name *single = look_up(scope_at(r, depth)->names, name);
        if (single)
            return single;
    }
    return NULL;
}

bool reader_find_register(Reader *r, Text name, Term *term) {
    uint64_t index = 0;
    Name *found = find_register(r, name, &index);
    if (!found || !found->cells)
        return false;
    if (!found->declared.type || found->declared.vector > 1) {
        reader_refuse(r, "a register of type .%s%.*s", found->declared.type ? "v*." : "",
                      TEXT(found->declared.foreign));
        return false;
    }
    Type type = found->declared.type->type;
    if (found->cells[index] == NO_CELL)
        found->cells[index] = reader_temporary(r, type).index;
    term->kind = TERM_REGISTER;
    term->operand = (Operand){.kind = type == TYPE_PRED ? OPERAND_PREDICATE : OPERAND_REGISTER,
                              .index = found->cells[index]};
    term->bytes = type_bytes(type);
    return true;
}

uint32_t reader_new_label(Reader *r) {
    g_array_set_size(r->label_aliases, ++r->routine->label_count + 1);
    return r->routine->label_count;
}

static Label *own_label(Reader *r, Text name) {
    Scope *scope = innermost(r);
    Label *label = look_up(scope->labels, name);
    if (label)
        return label;
    if (!scope->labels)
        scope->labels = text_table_new(g_free);
    label = g_memdup2(&(Label){name, reader_new_label(r), false}, sizeof *label);
    g_hash_table_add(scope->labels, label);
    return label;
}

uint32_t reader_label(Reader *r, Text name) {
    return own_label(r, name)->number;
}

void reader_place_label(Reader *r, Text name) {
    Label *label = own_label(r, name);
    if (label->is_placed)
        scan_fail(&r->scanner, "label '%.*s' is placed twice", TEXT(name));
    label->is_placed = true;
    reader_add(r, step_label(label->number));
}

void reader_resolve_labels(Reader *r) {
    for (unsigned i = 0; i < r->routine->steps->len; i++) {
        Instruction *code = &routine_step(r->routine, i)->code;
        uint64_t *target = &code->src[0].bits;
        while (code->opcode == OP_BRA && g_array_index(r->label_aliases, uint32_t, *target))
            *target = g_array_index(r->label_aliases, uint32_t, *target);
    }
}
