#include "isa/ptx/declaration.h"

enum { LARGEST_ALIGNMENT = 1 << 20, LARGEST_RANGE = 1 << 24 };
#define LARGEST_VARIABLE_BYTES (UINT64_C(1) << 40)

const PtxType *ptx_find_type(Text name) {
    static const PtxType types[] = {
        {"u32", TYPE_U32, 0},
        {"s32", TYPE_S32, 0},
        {"b32", TYPE_B32, 0},
        {"f32", TYPE_F32, 0},
        {"u64", TYPE_U64, 0},
        {"s64", TYPE_S64, 0},
        {"b64", TYPE_B64, 0},
        {"f64", TYPE_F64, 0},
        {"u16", TYPE_U16, 0},
        {"s16", TYPE_S16, 0},
        {"b16", TYPE_U16, 0},
        {"pred", TYPE_PRED, 0},
        {"u8", TYPE_U8, 0},
        {"s8", TYPE_S8, 0},
        {"b8", TYPE_U8, 0},
        {"f16", TYPE_U16, HALF_F16},
        {"f16x2", TYPE_B32, HALF_F16},
        {"bf16", TYPE_U16, HALF_BF16},
        {"bf16x2", TYPE_B32, HALF_BF16},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (text_is(name, types[i].name))
            return &types[i];
    return NULL;
}

uint64_t ptx_literal_bits(Lexeme number, Type type) {
    if (type == TYPE_PRED)
        return number.bits != 0;
    if (number.kind == LEXEME_INTEGER && type_is_float(type))
        number = (Lexeme){.kind = LEXEME_F64, .bits = f64_bits((double)(int64_t)number.bits)};
    if (number.kind == LEXEME_F32 && type == TYPE_F64)
        return f64_bits(as_f32((uint32_t)number.bits));
    if (number.kind == LEXEME_F64 && type == TYPE_F32)
        return f32_bits((float)as_f64(number.bits));
    return type_bytes(type) == 8 ? number.bits : (uint32_t)number.bits;
}

static Storage read_storage(Scanner *scanner) {
    static const char *const words[] = {NULL, "reg", "param", "global", "const", "shared", "local"};
    for (Storage storage = STORAGE_REGISTER; storage <= STORAGE_LOCAL; storage++)
        if (scan_word(scanner, words[storage]))
            return storage;
    return STORAGE_NONE;
}

static unsigned read_alignment(Scanner *scanner) {
    uint64_t alignment = scan_integer(scanner);
    if (alignment && alignment <= LARGEST_ALIGNMENT && !(alignment & (alignment - 1)))
        return (unsigned)alignment;
    scan_fail(scanner, "an alignment must be a power of two, up to %d", LARGEST_ALIGNMENT);
    return 1;
}

static void read_attributes(Scanner *scanner, Declaration *declaration) {
    while (scan_going(scanner) && !scan_mark(scanner, ')'))
        declaration->managed |= text_is(scan_take(scanner).text, "managed");
}

bool ptx_read_qualifiers(Scanner *scanner, Declaration *declaration) {
    *declaration = (Declaration){.storage = read_storage(scanner), .vector = 1, .alignment = 1};
    if (!declaration->storage)
        return false;
    // What follows .ptr describes the memory that a parameter points to.
    for (bool pointer = false; scanner->token.kind == LEXEME_WORD;) {
        Text word = scan_take(scanner).text;
        pointer |= text_is(word, "ptr");
        if (text_is(word, "align")) {
            unsigned alignment = read_alignment(scanner);
            declaration->alignment = pointer ? declaration->alignment : alignment;
        } else if (text_is(word, "attribute")) {
            read_attributes(scanner, declaration);
        } else if (text_among(word, "v2 v4")) {
            declaration->vector = (unsigned)(word.start[1] - '0');
        } else if (!pointer) {
            declaration->type = ptx_find_type(word);
            declaration->foreign = word;
        }
    }
    if (!declaration->foreign.start)
        scan_fail(scanner, "a declaration needs a type");
    return true;
}

void ptx_read_declarator(Scanner *scanner, Declaration *declaration) {
    declaration->name = scan_name(scanner);
    declaration->bytes = (uint64_t)declaration->vector *
                         (declaration->type ? type_bytes(declaration->type->type) : 8);
    declaration->alignment = MAX(declaration->alignment, (unsigned)declaration->bytes);
    uint64_t range = 0;
    if (scan_mark(scanner, '<')) {
        range = scan_integer(scanner);
        scan_expect(scanner, '>');
    }
    bool fits = range <= LARGEST_RANGE;
    while (scan_mark(scanner, '[')) {
        uint64_t size = scan_at(scanner, ']') ? 0 : scan_integer(scanner);
        fits &= g_uint64_checked_mul(&declaration->bytes, declaration->bytes, size);
        scan_expect(scanner, ']');
    }
    fits &= declaration->bytes <= LARGEST_VARIABLE_BYTES;
    declaration->range = fits ? (unsigned)range : 0;
    if (!fits)
        scan_fail(scanner, "'%.*s' is too large", TEXT(declaration->name));
}

GArray *ptx_read_parameter_list(Scanner *scanner) {
    enum { MOST_PARAMETER_BYTES = 1 << 16 };
    GArray *list = g_array_new(false, false, sizeof(Declaration));
    if (!scan_mark(scanner, '('))
        return list;
    for (Declaration parameter; ptx_read_qualifiers(scanner, &parameter);) {
        ptx_read_declarator(scanner, &parameter);
        if (parameter.bytes > MOST_PARAMETER_BYTES)
            scan_fail(scanner, "parameter '%.*s' is too large", TEXT(parameter.name));
        if (!scanner->failed)
            g_array_append_val(list, parameter);
        scan_mark(scanner, ',');
    }
    scan_expect(scanner, ')');
    return list;
}
