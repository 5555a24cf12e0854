// Reads a piece of PTX in place of a statement.
#include "isa/ptx/read/reader.h"

typedef struct {
    const char *name, *words, *types, *text;
} Expansion;

#define EXPANSION(name, words, types, text) {name, words, types, text},
static const Expansion expansions[] = {
#include "isa/ptx/read/expansions.def"
};

static void append_words(Statement *s, GString *out) {
    for (const Text *word = s->words; word < s->words + s->word_count; word++)
        if (word->length)
            g_string_append_printf(out, ".%.*s", TEXT(*word));
}

// False if the letter stands for nothing.
static bool append_substitute(Reader *r, Statement *s, char letter, GString *out) {
    if (letter == 'M') {
        append_words(s, out);
        return true;
    }
    if (!strchr("TSUB", letter))
        return false;
    const PtxType *type = reader_type(r, s, letter == 'S');
    if (letter == 'T' || letter == 'S')
        g_string_append_printf(out, ".%s", type->name);
    else
        g_string_append_printf(out, ".%c%u", g_ascii_tolower(letter), 8 * type_bytes(type->type));
    return true;
}

static char *substitute(Reader *r, Statement *s, const char *text) {
    GString *out =
        g_string_new(".reg .b16 %h<4>; .reg .b32 %t<16>; .reg .b64 %w<4>; .reg .pred %q<4>;");
    unsigned bits = s->type_count ? 8 * type_bytes(s->types[0]->type) : 0;
    g_string_append_printf(out, ".reg .b%u %%v<8>;", MAX(bits, 16));
    for (const char *at = text; *at; at++)
        if (*at == '#')
            g_string_append_printf(out, "%u", bits);
        else if (at[0] == '.' && at[1] && !g_ascii_isalpha(at[2]) &&
                 append_substitute(r, s, at[1], out))
            at++;
        else
            g_string_append_c(out, *at);
    if (strstr(text, ".M"))
        s->word_count = 0;
    g_string_append_c(out, '}');
    return g_string_free(out, false);
}

void reader_expand(Reader *r, Statement *s, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *pattern = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = substitute(r, s, pattern);
    Scanner outer = r->scanner;
    const Statement *enclosing = r->expanded;
    if (enclosing)
        s->spelling = enclosing->spelling;
    r->expanded = s;
    scan_from(&r->scanner, text);
    reader_block(r);
    r->expanded = enclosing;
    if (!r->scanner.failed)
        r->scanner = outer;
}

static unsigned count_among(const Statement *s, const char *words) {
    unsigned count = 0;
    for (unsigned i = 0; i < s->word_count; i++)
        count += s->words[i].length && text_among(s->words[i], words);
    return count;
}

static bool matches(const Expansion *expansion, const Statement *s) {
    if (*expansion->name != *s->name.start || !text_is(s->name, expansion->name))
        return false;
    unsigned wanted = *expansion->words != '\0';
    for (const char *at = expansion->words; *at; at++)
        wanted += *at == ' ';
    return count_among(s, expansion->words) == wanted &&
           (!*expansion->types ||
            (s->type_count && text_among(text_of(s->types[0]->name), expansion->types)));
}

bool reader_try_expansions(Reader *r, Statement *s) {
    for (const Expansion *e = expansions; e < expansions + G_N_ELEMENTS(expansions); e++)
        if (matches(e, s)) {
            statement_take(s, e->words);
            reader_expand(r, s, "%s", e->text);
            return true;
        }
    return false;
}
