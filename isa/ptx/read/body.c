// A function's body: its declarations, labels, source lines and instructions.
#include "isa/ptx/read/keep.h"

enum { DEEPEST_SCOPE = 64 };

void reader_refuse(Reader *r, const char *format, ...) {
    if (r->scanner.failed)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *feature = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    diagnostics_add(r->translation->diagnostics, DIAG_UNSUPPORTED, r->source,
                    (Place){r->source_line, 0},
                    "this kernel uses %s, which gpusim does not support", feature);
    scan_stop(&r->scanner);
}

void reader_refuse_statement(Reader *r, const Statement *s) {
    reader_refuse(r, "the PTX instruction %.*s", TEXT((r->expanded ? r->expanded : s)->spelling));
}

static void refuse_lacking_feature(Reader *r, Text name) {
    static const char *const features[][2] = {
        {"tex tld4 txq istypep", "textures"},
        {"suld sust sured suq", "surfaces"},
        {"wmma mma wgmma ldmatrix stmatrix movmatrix tcgen05", "tensor cores"},
        {"mapa getctarank clusterlaunchcontrol", "thread block clusters"},
        {"tensormap", "the tensor memory accelerator"},
        {"alloca stacksave stackrestore", "a stack frame of varying size"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++)
        if (text_among(name, features[i][0]))
            reader_refuse(r, "%s (%.*s)", features[i][1], TEXT(name));
}

static bool has_half_type(const Statement *s) {
    return (s->type_count > 0 && s->types[0]->half) || (s->type_count > 1 && s->types[1]->half);
}

static void translate_statement(Reader *r, Statement *s) {
    static const struct {
        const char *name;
        StatementReader *read;
        Opcode opcode;
    } readers[] = {
#define STATEMENT(name, reader, opcode) {name, read_##reader, OP_##opcode},
#include "isa/ptx/read/statements.def"
    };
    size_t row = 0;
    while (row < G_N_ELEMENTS(readers) &&
           (*readers[row].name != *s->name.start || !text_is(s->name, readers[row].name)))
        row++;
    bool is_listed = row < G_N_ELEMENTS(readers);
    if (has_half_type(s) && !text_among(s->name, "cvt mov atom red"))
        read_half(r, s, OP_NOP);
    else if (reader_try_expansions(r, s))
        return;
    else if (is_listed)
        readers[row].read(r, s, readers[row].opcode);
    else
        reader_refuse_statement(r, s);
}

// One step takes the guard itself. Several are branched over.
static void apply_guard(Reader *r, Operand guard, unsigned first) {
    GArray *steps = r->routine->steps;
    if (steps->len == first + 1 && !step_is_guarded(routine_step(r->routine, first))) {
        routine_step(r->routine, first)->code.guard = guard;
        return;
    }
    uint32_t past = reader_new_label(r);
    Step branch = step_branch(past);
    branch.code.guard = guard;
    branch.code.guard.negated ^= true;
    branch.code.line = r->line;
    g_array_insert_val(steps, first, branch);
    reader_add(r, step_label(past));
}

static void read_instruction(Reader *r, Text name, Operand guard) {
    Statement s;
    unsigned first = r->routine->steps->len;
    r->group += !r->expanded;
    if (!r->expanded)
        refuse_lacking_feature(r, name);
    reader_parse(r, &s, name);
    if (!r->scanner.failed)
        translate_statement(r, &s);
    for (unsigned i = 0; i < s.word_count; i++)
        if (s.words[i].length)
            reader_refuse_statement(r, &s);
    if (guard.kind != OPERAND_NONE)
        apply_guard(r, guard, first);
    keep_after_instruction(r, first);
}

static void skip_statement(Scanner *scanner) {
    while (scan_going(scanner) && !scan_mark(scanner, ';'))
        scan_take(scanner);
}

// A call through a pointer says all that its prototype does.
static void read_label(Reader *r, Text name) {
    Scanner *scanner = &r->scanner;
    if (scan_word(scanner, "branchtargets")) {
        reader_declare(r, &(Declaration){.name = name})->targets = scanner->token.text.start;
        skip_statement(scanner);
    } else if (scan_word(scanner, "callprototype") || scan_word(scanner, "calltargets")) {
        skip_statement(scanner);
    } else {
        reader_place_label(r, name);
        if (r->translation->options->keeps_variables)
            keep_at_label(r, name);
    }
}

static void read_declarations(Reader *r, Declaration declared) {
    do {
        ptx_read_declarator(&r->scanner, &declared);
        Name *name = reader_declare(r, &declared);
        if (declared.storage == STORAGE_PARAMETER)
            reader_give_cells(r, name);
        if (declared.storage == STORAGE_GLOBAL || declared.storage == STORAGE_CONST)
            reader_refuse(r, "a global or constant variable that is declared inside a function");
    } while (scan_mark(&r->scanner, ','));
    scan_expect(&r->scanner, ';');
}

typedef struct {
    uint64_t key; // file, line and column
    const char *source;
    int source_line, line;
} Location;

static Location read_place(Reader *r) {
    uint64_t file = scan_integer(&r->scanner), line = scan_integer(&r->scanner);
    const char *source =
        g_hash_table_lookup(r->routine->function->unit->sources, GUINT_TO_POINTER(file));
    const PtxOptions *options = r->translation->options;
    Location place = {file << 48 ^ line << 20 ^ scan_integer(&r->scanner), source, (int)line, 0};
    if (source && place.source_line > 0 && options->number_line)
        place.line = options->number_line(options->context, source, place.source_line);
    return place;
}

// An inlined_at names a place that an earlier .loc described, perhaps as itself inlined.
static void read_location(Reader *r) {
    Location place = read_place(r);
    while (scan_mark(&r->scanner, ',')) {
        if (!text_is(scan_name(&r->scanner), "inlined_at")) {
            reader_term(r);
            continue;
        }
        Location caller = read_place(r);
        const Location *known = g_hash_table_lookup(r->lines, &caller.key);
        caller = known && !caller.line ? *known : caller;
        caller.key = place.key;
        place = place.line ? place : caller;
    }
    r->first_line = r->located ? r->first_line : place.line;
    r->located = true;
    g_hash_table_add(r->lines, g_memdup2(&place, sizeof place));
    if (place.line || (!r->line && place.source_line)) {
        r->line = place.line;
        r->source = place.source;
        r->source_line = place.source_line;
    }
}

static void read_directive(Reader *r) {
    Declaration declared;
    if (scan_word(&r->scanner, "loc"))
        read_location(r);
    else if (scan_word(&r->scanner, "pragma"))
        skip_statement(&r->scanner);
    else if (ptx_read_qualifiers(&r->scanner, &declared))
        read_declarations(r, declared);
    else
        scan_fail(&r->scanner, "unknown directive '.%.*s'", TEXT(r->scanner.token.text));
}

// With single spaces. What only gpusim's own library or expansions say is left out.
static void list_statement(Reader *r, const char *start, const char *ends) {
    if (r->expanded || r->routine->function->unit == r->translation->module->library ||
        r->scanner.failed)
        return;
    size_t length = strcspn(start, ends);
    GString *text = g_string_sized_new(length + 1);
    for (const char *at = start; at < start + length; at++)
        if (!g_ascii_isspace(*at) || (at + 1 < start + length && !g_ascii_isspace(at[1])))
            g_string_append_c(text, g_ascii_isspace(*at) ? ' ' : *at);
    g_string_append(text, *ends == ':' ? ":" : "");
    PtxStatement statement = {r->line, g_string_free(text, false)};
    g_array_append_val(r->translation->listing, statement);
}

static void read_item(Reader *r) {
    Scanner *scanner = &r->scanner;
    const char *start = scanner->token.text.start;
    if (scanner->token.kind == LEXEME_WORD) {
        read_directive(r);
    } else if (scan_mark(scanner, '{')) {
        reader_block(r);
    } else if (scan_mark(scanner, '@')) {
        list_statement(r, start, ";");
        Term guard = reader_term(r);
        if (guard.operand.kind != OPERAND_PREDICATE)
            scan_fail(scanner, "a guard must be a predicate");
        read_instruction(r, scan_name(scanner), guard.operand);
    } else if (!scan_mark(scanner, ';')) {
        Text name = scan_name(scanner);
        list_statement(r, start, scan_at(scanner, ':') ? ":" : ";");
        if (scan_mark(scanner, ':'))
            read_label(r, name);
        else
            read_instruction(r, name, NO_OPERAND);
    }
}

void reader_block(Reader *r) {
    if (r->scopes->len > DEEPEST_SCOPE)
        scan_fail(&r->scanner, "braces nest more than %d deep", DEEPEST_SCOPE);
    reader_open_scope(r);
    while (scan_going(&r->scanner) && !scan_at(&r->scanner, '}'))
        read_item(r);
    if (r->scopes->len == 2) // the body's own, whose names are about to go
        keep_finish_routine(r);
    reader_close_scope(r);
    scan_expect(&r->scanner, '}');
}

Routine *translation_routine(Translation *translation, const Definition *function, int line) {
    Routine *routine = g_hash_table_lookup(translation->routine_of, function);
    if (!routine) {
        routine = routine_new(function);
        routine->line = line;
        g_hash_table_insert(translation->routine_of, (void *)function, routine);
        g_ptr_array_add(translation->routines, routine);
    }
    return routine;
}

bool read_routine(Translation *translation, Routine *routine) {
    const Definition *function = routine->function;
    g_autoptr(GArray) scopes = reader_scopes_new();
    g_autoptr(GArray) label_aliases = g_array_new(false, true, sizeof(uint32_t));
    g_autoptr(GArray) prologue = g_array_new(false, false, sizeof(Step));
    g_autoptr(GHashTable) lines = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    Reader r = {.translation = translation,
                .routine = routine,
                .scanner = unit_scanner(function->unit, function->body, translation->diagnostics),
                .scopes = scopes,
                .label_aliases = label_aliases,
                .prologue = prologue,
                .lines = lines,
                .line = routine->line};
    if (function->uses_clusters)
        reader_refuse(&r, "thread block clusters");
    reader_open_scope(&r);
    reader_declare(&r, &(Declaration){.name = text_of("%carry"),
                                      .storage = STORAGE_REGISTER,
                                      .type = ptx_find_type(text_of("u32"))});
    reader_enter(&r);
    unsigned body = routine->steps->len;
    scan_expect(&r.scanner, '{');
    reader_block(&r);
    reader_leave(&r);
    reader_close_scope(&r);
    g_array_insert_vals(routine->steps, body, prologue->data, prologue->len);
    if (!r.scanner.failed)
        reader_resolve_labels(&r);
    return !r.scanner.failed;
}
