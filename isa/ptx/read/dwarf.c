#include "isa/ptx/read/dwarf.h"

enum { DEEPEST_ENTRY = 64, HEADER_BYTES = 11 };
enum { OP_ADDRESS = 0x03, OP_PLUS = 0x23, OP_REGISTER = 0x90 };
enum { ENCODING_FLOAT = 4, ENCODING_SIGNED = 5, ENCODING_SIGNED_CHAR = 6 };

enum {
    AT_LOCATION = 0x02,
    AT_NAME = 0x03,
    AT_BYTES = 0x0b,
    AT_LOW_PC = 0x11,
    AT_HIGH_PC = 0x12,
    AT_UPPER_BOUND = 0x2f,
    AT_COUNT = 0x37,
    AT_MEMBER_LOCATION = 0x38,
    AT_FILE = 0x3a,
    AT_LINE = 0x3b,
    AT_ENCODING = 0x3e,
    AT_TYPE = 0x49,
};

enum {
    FORM_ADDRESS = 0x01,
    FORM_BLOCK2 = 0x03,
    FORM_BLOCK4 = 0x04,
    FORM_DATA2 = 0x05,
    FORM_DATA4 = 0x06,
    FORM_DATA8 = 0x07,
    FORM_STRING = 0x08,
    FORM_BLOCK = 0x09,
    FORM_BLOCK1 = 0x0a,
    FORM_DATA1 = 0x0b,
    FORM_FLAG = 0x0c,
    FORM_SIGNED = 0x0d,
    FORM_UNSIGNED = 0x0f,
    FORM_GLOBAL_REFERENCE = 0x10,
    FORM_REFERENCE = 0x13,
    FORM_PRESENT = 0x19,
};

typedef struct {
    GByteArray *bytes;   // with a 0 after the end, which closes any string
    GHashTable *symbols; // Text, by the offset of the value that it is added to
} DwarfSection;

struct Dwarf {
    DwarfSection sections[DEBUG_SECTIONS];
    GHashTable *abbreviations; // their offsets, by their codes
    GHashTable *entries;       // by their offsets
    DwarfEntry *root;
};

// Beyond the end, all reads as 0.
typedef struct {
    const DwarfSection *section;
    size_t at;
} Cursor;

static DwarfSection assemble_section(const Unit *unit, const char *start) {
    DwarfSection section = {g_byte_array_new(), g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    g_autoptr(Diagnostics) ignored = diagnostics_new();
    Scanner scanner = unit_scanner(unit, start ? start : strchr(unit->text, 0), ignored);
    scan_mark(&scanner, '{');
    while (scanner.token.kind == LEXEME_WORD) {
        const PtxType *type = ptx_find_type(scan_take(&scanner).text);
        do {
            bool named = scanner.token.kind == LEXEME_NAME || scanner.token.kind == LEXEME_WORD;
            Text name = named ? scan_take(&scanner).text : (Text){0};
            uint64_t value = !named || scan_mark(&scanner, '+') ? scan_number(&scanner).bits : 0;
            if (named)
                g_hash_table_insert(section.symbols, GUINT_TO_POINTER(section.bytes->len),
                                    g_memdup2(&name, sizeof name));
            g_byte_array_append(section.bytes, (uint8_t *)&value,
                                type ? type_bytes(type->type) : 0);
        } while (scan_mark(&scanner, ','));
    }
    g_byte_array_append(section.bytes, (const uint8_t *)"", 1);
    return section;
}

static uint64_t take_bytes(Cursor *cursor, unsigned count) {
    uint64_t value = 0;
    for (unsigned i = 0; i < count && cursor->at < cursor->section->bytes->len; i++)
        value |= (uint64_t)cursor->section->bytes->data[cursor->at++] << 8 * i;
    return value;
}

static uint64_t take_leb128(Cursor *cursor) {
    uint64_t value = 0, byte = 0x80;
    for (unsigned shift = 0; byte & 0x80; shift += 7) {
        byte = take_bytes(cursor, 1);
        value |= shift < 64 ? (byte & 0x7f) << shift : 0;
    }
    return value;
}

static Text symbol_at(const Cursor *cursor) {
    const Text *name = g_hash_table_lookup(cursor->section->symbols, GSIZE_TO_POINTER(cursor->at));
    return name ? *name : (Text){"", 0};
}

// A register's number is its name, as characters from the highest byte down.
static void add_whereabout(DwarfEntry *entry, Cursor *cursor, uint64_t length, Text from) {
    Whereabout found = {.from = from, .symbol = {"", 0}};
    size_t end = cursor->at + MIN(length, cursor->section->bytes->len - cursor->at);
    bool understood = true;
    while (understood && cursor->at < end) {
        uint64_t operation = take_bytes(cursor, 1);
        if (operation == OP_ADDRESS) {
            found.symbol = symbol_at(cursor);
            found.offset = take_bytes(cursor, 8);
        } else if (operation == OP_PLUS) {
            found.offset += take_leb128(cursor);
        } else if (operation == OP_REGISTER && !*found.in) {
            uint64_t name = take_leb128(cursor);
            for (int byte = 7, at = 0; byte >= 0; byte--)
                if (name >> 8 * byte)
                    found.in[at++] = (char)(name >> 8 * byte);
        } else {
            understood = false;
        }
    }
    cursor->at = end;
    if (understood && !entry->whereabouts)
        entry->whereabouts = g_array_new(false, false, sizeof found);
    if (understood)
        g_array_append_val(entry->whereabouts, found);
}

static void read_location_list(const Dwarf *dwarf, DwarfEntry *entry, uint64_t offset) {
    Cursor cursor = {&dwarf->sections[DEBUG_LOC], offset};
    for (Text from = symbol_at(&cursor); from.length; from = symbol_at(&cursor)) {
        take_bytes(&cursor, 8);
        take_bytes(&cursor, 8);
        add_whereabout(entry, &cursor, take_bytes(&cursor, 2), from);
    }
}

static bool take_value(Cursor *cursor, uint64_t form, uint64_t *value) {
    static const uint8_t sizes[FORM_PRESENT + 1] = {
        [FORM_ADDRESS] = 8,  [FORM_BLOCK2] = 2,
        [FORM_BLOCK4] = 4,   [FORM_DATA2] = 2,
        [FORM_DATA4] = 4,    [FORM_DATA8] = 8,
        [FORM_BLOCK1] = 1,   [FORM_DATA1] = 1,
        [FORM_FLAG] = 1,     [FORM_GLOBAL_REFERENCE] = 8,
        [FORM_REFERENCE] = 4};
    if (form == FORM_BLOCK || form == FORM_SIGNED || form == FORM_UNSIGNED)
        *value = take_leb128(cursor);
    else if (form == FORM_STRING)
        while (take_bytes(cursor, 1))
            continue;
    else if (form <= FORM_PRESENT && sizes[form])
        *value = take_bytes(cursor, sizes[form]);
    else
        return form == FORM_PRESENT;
    return true;
}

static bool read_attribute(const Dwarf *dwarf, Cursor *cursor, DwarfEntry *entry, uint64_t name,
                           uint64_t form) {
    Cursor start = *cursor;
    uint64_t value = 0;
    if (start.at >= start.section->bytes->len || !take_value(cursor, form, &value))
        return false;
    if (form == FORM_BLOCK || form == FORM_BLOCK1 || form == FORM_BLOCK2 || form == FORM_BLOCK4) {
        if (name == AT_LOCATION || name == AT_MEMBER_LOCATION)
            add_whereabout(entry, cursor, value, (Text){"", 0});
        else
            cursor->at += MIN(value, cursor->section->bytes->len - cursor->at);
        return true;
    }
    switch (name) {
    case AT_LOCATION: read_location_list(dwarf, entry, value); break;
    case AT_NAME:
        entry->name = form == FORM_STRING ? (char *)start.section->bytes->data + start.at : NULL;
        break;
    case AT_BYTES: entry->bytes = value; break;
    case AT_LOW_PC: entry->first_label = symbol_at(&start); break;
    case AT_HIGH_PC: entry->end_label = symbol_at(&start); break;
    case AT_UPPER_BOUND: entry->count = value + 1; break;
    case AT_COUNT: entry->count = value; break;
    case AT_FILE: entry->file = (unsigned)value; break;
    case AT_LINE: entry->line = (unsigned)value; break;
    case AT_ENCODING: entry->encoding = (unsigned)value; break;
    case AT_TYPE: entry->type = value; break;
    default: break;
    }
    return true;
}

// Reads siblings, up to the 0 that ends them.
static DwarfEntry *read_entries(Dwarf *dwarf, Cursor *cursor, unsigned depth) {
    DwarfEntry *first = NULL;
    for (DwarfEntry **link = &first;; link = &(*link)->sibling) {
        size_t offset = cursor->at;
        void *found =
            g_hash_table_lookup(dwarf->abbreviations, GSIZE_TO_POINTER(take_leb128(cursor)));
        if (!found || depth == DEEPEST_ENTRY)
            return first;
        Cursor shape = {&dwarf->sections[DEBUG_ABBREV], GPOINTER_TO_SIZE(found)};
        DwarfEntry *entry = *link = g_new(DwarfEntry, 1);
        *entry = (DwarfEntry){
            .tag = (unsigned)take_leb128(&shape), .first_label = {"", 0}, .end_label = {"", 0}};
        g_hash_table_insert(dwarf->entries, GSIZE_TO_POINTER(offset), entry);
        bool has_children = take_bytes(&shape, 1);
        for (uint64_t name = take_leb128(&shape); name; name = take_leb128(&shape))
            if (!read_attribute(dwarf, cursor, entry, name, take_leb128(&shape)))
                cursor->at = cursor->section->bytes->len;
        entry->child = has_children ? read_entries(dwarf, cursor, depth + 1) : NULL;
    }
}

static void entry_free(void *entry) {
    g_clear_pointer(&((DwarfEntry *)entry)->whereabouts, g_array_unref);
    g_free(entry);
}

Dwarf *dwarf_read(const Unit *unit) {
    Dwarf *dwarf = g_new(Dwarf, 1);
    *dwarf = (Dwarf){.abbreviations = g_hash_table_new(NULL, NULL),
                     .entries = g_hash_table_new_full(NULL, NULL, NULL, entry_free)};
    for (unsigned i = 0; i < DEBUG_SECTIONS; i++)
        dwarf->sections[i] = assemble_section(unit, unit->debug_sections[i]);
    Cursor cursor = {&dwarf->sections[DEBUG_ABBREV], 0};
    for (uint64_t code = take_leb128(&cursor); code; code = take_leb128(&cursor)) {
        g_hash_table_insert(dwarf->abbreviations, GSIZE_TO_POINTER(code),
                            GSIZE_TO_POINTER(cursor.at));
        take_leb128(&cursor);
        take_bytes(&cursor, 1);
        for (uint64_t name = 1; name; take_leb128(&cursor))
            name = take_leb128(&cursor);
    }
    dwarf->root = read_entries(dwarf, &(Cursor){&dwarf->sections[DEBUG_INFO], HEADER_BYTES}, 0);
    return dwarf;
}

void dwarf_free(Dwarf *dwarf) {
    for (unsigned i = 0; i < DEBUG_SECTIONS; i++) {
        g_byte_array_unref(dwarf->sections[i].bytes);
        g_hash_table_unref(dwarf->sections[i].symbols);
    }
    g_hash_table_unref(dwarf->abbreviations);
    g_hash_table_unref(dwarf->entries);
    g_free(dwarf);
}

const DwarfEntry *dwarf_root(const Dwarf *dwarf) {
    return dwarf->root;
}

static const DwarfEntry *find_function(const DwarfEntry *entry, Text label) {
    const DwarfEntry *found = NULL;
    for (; entry && !found; entry = entry->sibling)
        found = entry->tag == TAG_FUNCTION && text_equal(entry->first_label, label)
                    ? entry
                    : find_function(entry->child, label);
    return found;
}

const DwarfEntry *dwarf_function_at(const Dwarf *dwarf, Text label) {
    return find_function(dwarf->root, label);
}

const DwarfEntry *dwarf_type(const Dwarf *dwarf, uint64_t offset) {
    for (unsigned depth = 0; depth < DEEPEST_ENTRY; depth++) {
        const DwarfEntry *type = g_hash_table_lookup(dwarf->entries, GSIZE_TO_POINTER(offset));
        if (!type || (type->tag != TAG_TYPEDEF && type->tag != TAG_CONST &&
                      type->tag != TAG_VOLATILE && type->tag != TAG_RESTRICT))
            return type;
        offset = type->type;
    }
    return NULL;
}

static Type scalar_type(const DwarfEntry *type) {
    if (type && (type->tag == TAG_POINTER || type->tag == TAG_REFERENCE))
        return TYPE_U64;
    if (!type || (type->tag != TAG_BASE && type->tag != TAG_ENUMERATION))
        return TYPE_NONE;
    bool is_signed = type->encoding == ENCODING_SIGNED || type->encoding == ENCODING_SIGNED_CHAR ||
                     type->tag == TAG_ENUMERATION;
    Kind kind = type->encoding == ENCODING_FLOAT ? KIND_FLOAT
                : is_signed                      ? KIND_SIGNED
                                                 : KIND_UNSIGNED;
    for (Type each = 0; each < TYPE_COUNT; each++)
        if (type_kind(each) == kind && type_bytes(each) == type->bytes)
            return each;
    return TYPE_NONE;
}

void dwarf_describe(const Dwarf *dwarf, const DwarfEntry *type, Variable *variable) {
    variable->is_pointer = type && (type->tag == TAG_POINTER || type->tag == TAG_REFERENCE);
    if (variable->is_pointer)
        type = dwarf_type(dwarf, type->type);
    for (unsigned depth = 0; type && type->tag == TAG_ARRAY && depth < MAX_DIMENSIONS; depth++) {
        for (const DwarfEntry *range = type->child; range && !variable->is_pointer;
             range = range->sibling)
            if (variable->rank < MAX_DIMENSIONS)
                variable->size[variable->rank++] = range->count;
            else
                variable->size[MAX_DIMENSIONS - 1] *= range->count;
        type = dwarf_type(dwarf, type->type);
    }
    variable->type = scalar_type(type);
}
