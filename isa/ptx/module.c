// Finds the variables and functions of a text, without reading their contents.
#include "isa/ptx/library.h"
#include "isa/ptx/unit.h"

enum { FIRST_FUNCTION_ADDRESS = 0x1000, FUNCTION_SPACING = 0x10 };

static void definition_free(void *data) {
    Definition *definition = data;
    g_clear_pointer(&definition->results, g_array_unref);
    g_clear_pointer(&definition->parameters, g_array_unref);
    g_free((void *)definition->entry.parameters);
    g_free(definition->name);
    g_free(definition);
}

static void unit_free(void *data) {
    Unit *unit = data;
    g_hash_table_unref(unit->definitions);
    g_hash_table_unref(unit->sources);
    g_free(unit->file);
    g_free(unit->text);
    g_free(unit);
}

Scanner unit_scanner(const Unit *unit, const char *at, Diagnostics *diagnostics) {
    Scanner scanner = {.file = unit->file, .text = unit->text, .diagnostics = diagnostics};
    scan_from(&scanner, at);
    return scanner;
}

typedef struct {
    Scanner scanner;
    Unit *unit;
    GPtrArray *definitions; // in the order of the text
} UnitReader;

static void define(UnitReader *reader, Definition found) {
    Definition *definition = g_memdup2(&found, sizeof found);
    Text name = found.declared.name;
    definition->name = g_strndup(name.start, name.length);
    definition->unit = reader->unit;
    if (g_hash_table_contains(reader->unit->definitions, &name))
        scan_fail(&reader->scanner, "'%.*s' is defined twice", TEXT(name));
    if (reader->scanner.failed) {
        definition_free(definition);
        return;
    }
    g_hash_table_add(reader->unit->definitions, definition);
    g_ptr_array_add(reader->definitions, definition);
}

static Dim3 read_sizes(Scanner *scanner) {
    uint32_t sizes[3] = {1, 1, 1};
    for (unsigned i = 0; i < 3 && scanner->token.kind == LEXEME_INTEGER; i++) {
        sizes[i] = (uint32_t)scan_integer(scanner);
        scan_mark(scanner, ',');
    }
    return (Dim3){sizes[0], sizes[1], sizes[2]};
}

static void read_tuning(Scanner *scanner, Definition *function) {
    while (scanner->token.kind == LEXEME_WORD) {
        Text word = scan_take(scanner).text;
        Dim3 sizes = read_sizes(scanner);
        if (text_is(word, "maxntid"))
            function->entry.max_threads = (unsigned)dim3_volume(sizes);
        if (text_is(word, "reqntid"))
            function->entry.required_block = sizes;
        function->uses_clusters |= text_among(word, "explicitcluster reqnctapercluster");
        while (text_is(word, "pragma") && scan_going(scanner) && !scan_mark(scanner, ';'))
            scan_take(scanner);
    }
}

static void read_function(UnitReader *reader, Definition function) {
    Scanner *scanner = &reader->scanner;
    function.results = ptx_read_parameter_list(scanner);
    function.declared.name = scan_name(scanner);
    function.parameters = ptx_read_parameter_list(scanner);
    read_tuning(scanner, &function);
    if (scan_mark(scanner, ';')) {
        g_array_unref(function.results);
        g_array_unref(function.parameters);
        return;
    }
    function.body = scanner->token.text.start;
    scan_skip_braces(scanner);
    define(reader, function);
}

// An .extern variable is another unit's, unless it is the dynamic shared memory.
static void read_variables(UnitReader *reader, Definition variable, bool is_extern) {
    Scanner *scanner = &reader->scanner;
    do {
        ptx_read_declarator(scanner, &variable.declared);
        variable.body = scan_mark(scanner, '=') ? scanner->token.text.start : NULL;
        if (variable.body && variable.declared.bytes && scan_at(scanner, '{')) {
            scan_skip_braces(scanner);
        } else if (variable.body) {
            uint64_t given = read_initialiser(scanner, NULL, &variable, NULL, NULL);
            variable.declared.bytes = variable.declared.bytes ? variable.declared.bytes : given;
        }
        if (!is_extern || (variable.declared.storage == STORAGE_SHARED && !variable.declared.bytes))
            define(reader, variable);
    } while (scan_mark(scanner, ','));
    scan_expect(scanner, ';');
}

// clang may give the folder and the name apart.
static void read_source_file(UnitReader *reader) {
    Scanner *scanner = &reader->scanner;
    unsigned number = (unsigned)scan_integer(scanner);
    g_autoptr(GString) path = g_string_new(NULL);
    while (scanner->token.kind == LEXEME_STRING) {
        Text part = scan_take(scanner).text;
        if (part.start[part.length] != '"') {
            scan_fail(scanner, "this file's name has no closing quote");
            return;
        }
        if (*part.start == '/')
            g_string_truncate(path, 0);
        g_string_append(path, path->len ? "/" : "");
        g_string_append_len(path, part.start, (gssize)part.length);
    }
    while (scan_mark(scanner, ','))
        scan_integer(scanner);
    g_hash_table_insert(reader->unit->sources, GUINT_TO_POINTER(number), g_strcompress(path->str));
}

static void read_target(UnitReader *reader) {
    do
        reader->unit->is_debug |= text_is(scan_name(&reader->scanner), "debug");
    while (scan_mark(&reader->scanner, ','));
}

static void read_alias(UnitReader *reader) {
    Scanner *scanner = &reader->scanner;
    Definition alias = {.declared.name = scan_name(scanner), .is_visible = true};
    scan_expect(scanner, ',');
    alias.alias = scan_name(scanner).start;
    scan_expect(scanner, ';');
    define(reader, alias);
}

static void read_definition(UnitReader *reader) {
    Scanner *scanner = &reader->scanner;
    bool is_extern = scan_word(scanner, "extern");
    Definition found = {.is_visible = scan_word(scanner, "visible") || scan_word(scanner, "weak") ||
                                      scan_word(scanner, "common")};
    found.is_entry = scan_word(scanner, "entry");
    if (found.is_entry || scan_word(scanner, "func"))
        read_function(reader, found);
    else if (ptx_read_qualifiers(scanner, &found.declared))
        read_variables(reader, found, is_extern);
    else
        scan_fail(scanner, "expected a directive of PTX, not '%.*s'", TEXT(scanner->token.text));
}

static void read_section(UnitReader *reader) {
    static const char *const names[DEBUG_SECTIONS] = {"debug_abbrev", "debug_info", "debug_loc"};
    Text name = scan_take(&reader->scanner).text;
    for (unsigned i = 0; i < DEBUG_SECTIONS; i++)
        if (scan_at(&reader->scanner, '{') && text_is(name, names[i]))
            reader->unit->debug_sections[i] = reader->scanner.token.text.start;
    scan_skip_braces(&reader->scanner);
}

static void read_directive(UnitReader *reader) {
    Scanner *scanner = &reader->scanner;
    if (scan_word(scanner, "version")) {
        scan_number(scanner);
    } else if (scan_word(scanner, "target")) {
        read_target(reader);
    } else if (scan_word(scanner, "address_size")) {
        if (scan_integer(scanner) != 64)
            scan_fail(scanner, "only 64-bit addresses are supported");
    } else if (scan_word(scanner, "file")) {
        read_source_file(reader);
    } else if (scan_word(scanner, "section")) {
        read_section(reader);
    } else if (scan_word(scanner, "pragma")) {
        scan_skip_line(scanner);
    } else if (scan_word(scanner, "alias")) {
        read_alias(reader);
    } else {
        read_definition(reader);
    }
}

static void describe_entry(Definition *function, int unit) {
    PtxEntry *entry = &function->entry;
    PtxField *fields = g_new(PtxField, function->parameters->len + 1);
    for (unsigned i = 0; i < function->parameters->len; i++) {
        const Declaration *parameter = &g_array_index(function->parameters, Declaration, i);
        fields[i] = (PtxField){(unsigned)round_up(entry->parameter_bytes, parameter->alignment),
                               (unsigned)parameter->bytes};
        entry->parameter_bytes = fields[i].offset + fields[i].bytes;
    }
    entry->name = function->name;
    entry->unit = unit;
    entry->parameters = fields;
    entry->parameter_count = function->parameters->len;
}

static void link_definition(PtxModule *module, Definition *definition, int unit) {
    const Declaration *declared = &definition->declared;
    GPtrArray *list = NULL;
    if (definition->is_entry) {
        describe_entry(definition, unit);
        list = module->entries;
    } else if (definition->parameters) {
        list = module->functions;
    } else if (declared->type &&
               (declared->storage == STORAGE_GLOBAL || declared->storage == STORAGE_CONST)) {
        definition->variable =
            (PtxVariable){definition->name,
                          unit,
                          declared->storage == STORAGE_CONST ? SPACE_CONST : SPACE_GLOBAL,
                          declared->bytes,
                          declared->alignment,
                          declared->managed};
        list = module->variables;
    }
    if (list) {
        definition->number = list->len;
        g_ptr_array_add(list, definition);
    }
    if (definition->is_visible && !g_hash_table_contains(module->visible, definition))
        g_hash_table_add(module->visible, definition);
}

// Takes the text. Links nothing unless all of it can be read.
static Unit *read_unit(PtxModule *module, const char *file, char *text, Diagnostics *diagnostics) {
    Unit *unit = g_new(Unit, 1);
    *unit = (Unit){.file = g_strdup(file),
                   .text = text,
                   .definitions = text_table_new(definition_free),
                   .sources = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    g_autoptr(GPtrArray) definitions = g_ptr_array_new();
    UnitReader reader = {unit_scanner(unit, text, diagnostics), unit, definitions};
    while (scan_going(&reader.scanner))
        read_directive(&reader);
    if (reader.scanner.failed) {
        unit_free(unit);
        return NULL;
    }
    for (unsigned i = 0; i < definitions->len; i++)
        link_definition(module, definitions->pdata[i], (int)module->units->len);
    return unit;
}

PtxModule *ptx_module_new(void) {
    PtxModule *module = g_new(PtxModule, 1);
    *module = (PtxModule){.units = g_ptr_array_new_with_free_func(unit_free),
                          .variables = g_ptr_array_new(),
                          .entries = g_ptr_array_new(),
                          .functions = g_ptr_array_new(),
                          .visible = text_table_new(NULL)};
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    module->library = read_unit(module, "the device library", ptx_library_text(), diagnostics);
    g_assert(module->library);
    return module;
}

void ptx_module_free(PtxModule *module) {
    if (!module)
        return;
    g_hash_table_unref(module->visible);
    g_ptr_array_unref(module->variables);
    g_ptr_array_unref(module->entries);
    g_ptr_array_unref(module->functions);
    g_ptr_array_unref(module->units);
    unit_free(module->library);
    g_free(module);
}

int ptx_module_read(PtxModule *module, const char *file, const char *text, size_t bytes,
                    Diagnostics *diagnostics) {
    Unit *unit = read_unit(module, file, g_strndup(text, bytes), diagnostics);
    if (!unit)
        return -1;
    g_ptr_array_add(module->units, unit);
    return (int)module->units->len - 1;
}

uint64_t definition_address(const Definition *definition, const uint64_t *addresses) {
    if (definition->variable.name)
        return addresses[definition->number];
    return FIRST_FUNCTION_ADDRESS +
           FUNCTION_SPACING * (2 * (uint64_t)definition->number + definition->is_entry);
}
