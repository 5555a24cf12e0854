#include "isa/ptx/scanner.h"
#include "isa/bits.h"

static const char *skip_comment(const char *at) {
    if (at[0] == '/' && at[1] == '/')
        return at + strcspn(at, "\n");
    if (at[0] != '/' || at[1] != '*')
        return at;
    const char *end = strstr(at + 2, "*/");
    return end ? end + 2 : at + strlen(at);
}

static const char *skip_space(const char *at) {
    for (const char *before = NULL; at != before; at = skip_comment(at)) {
        before = at;
        while (g_ascii_isspace(*at))
            at++;
    }
    return at;
}

// Two colons, as in "shared::cta", belong to a word.
static const char *skip_name(const char *at) {
    while (g_ascii_isalnum(*at) || *at == '_' || *at == '$' || (at[0] == ':' && at[1] == ':'))
        at += *at == ':' ? 2 : 1;
    return at;
}

static const char *find_closing_quote(const char *at) {
    while (*at && *at != '"')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at;
}

static const char *read_number(const char *at, Lexeme *token) {
    char *end, prefix = at[0] == '0' ? g_ascii_tolower(at[1]) : '\0';
    char after_digits = at[strspn(at, "0123456789")];
    if (prefix == 'f' || prefix == 'd') {
        token->kind = prefix == 'f' ? LEXEME_F32 : LEXEME_F64;
        token->bits = g_ascii_strtoull(at + 2, &end, 16);
    } else if (after_digits == '.' || g_ascii_tolower(after_digits) == 'e') {
        token->kind = LEXEME_F64;
        token->bits = f64_bits(g_ascii_strtod(at, &end));
    } else {
        token->kind = LEXEME_INTEGER;
        token->bits =
            prefix == 'b' ? g_ascii_strtoull(at + 2, &end, 2) : g_ascii_strtoull(at, &end, 0);
    }
    return end + (*end == 'U');
}

void scan_from(Scanner *scanner, const char *at) {
    at = scanner->failed ? "" : skip_space(at);
    Lexeme token = {.kind = LEXEME_MARK};
    const char *end = at + 1;
    if (!*at) {
        token.kind = LEXEME_END;
        end = at;
    } else if (g_ascii_isdigit(*at)) {
        end = read_number(at, &token);
    } else if (g_ascii_isalpha(*at) || *at == '_' || *at == '$' || *at == '%') {
        token.kind = LEXEME_NAME;
        end = skip_name(at + 1);
    } else if (*at == '.') {
        token.kind = LEXEME_WORD;
        end = skip_name(++at);
    } else if (*at == '"') {
        token.kind = LEXEME_STRING;
        end = find_closing_quote(++at);
    }
    token.text = (Text){at, (size_t)(end - at)};
    scanner->token = token;
    scanner->next = end + (token.kind == LEXEME_STRING && *end);
}

Lexeme scan_take(Scanner *scanner) {
    Lexeme token = scanner->token;
    scan_from(scanner, scanner->next);
    return token;
}

bool scan_mark(Scanner *scanner, char mark) {
    bool found = scan_at(scanner, mark);
    if (found)
        scan_take(scanner);
    return found;
}

bool scan_word(Scanner *scanner, const char *word) {
    bool found = scanner->token.kind == LEXEME_WORD && text_is(scanner->token.text, word);
    if (found)
        scan_take(scanner);
    return found;
}

static void fail_for_want_of(Scanner *scanner, const char *wanted) {
    if (scan_going(scanner))
        scan_fail(scanner, "expected %s, not '%.*s'", wanted, TEXT(scanner->token.text));
    else
        scan_fail(scanner, "expected %s, but the text ends", wanted);
}

void scan_expect(Scanner *scanner, char mark) {
    if (!scan_mark(scanner, mark))
        fail_for_want_of(scanner, (char[]){'\'', mark, '\'', '\0'});
}

Text scan_name(Scanner *scanner) {
    if (scanner->token.kind != LEXEME_NAME)
        fail_for_want_of(scanner, "a name");
    return scan_take(scanner).text;
}

uint64_t scan_integer(Scanner *scanner) {
    if (scanner->token.kind != LEXEME_INTEGER)
        fail_for_want_of(scanner, "a whole number");
    return scan_take(scanner).bits;
}

Lexeme scan_number(Scanner *scanner) {
    bool negative = scan_mark(scanner, '-');
    LexemeKind kind = scanner->token.kind;
    if (kind != LEXEME_INTEGER && kind != LEXEME_F32 && kind != LEXEME_F64)
        fail_for_want_of(scanner, "an operand");
    Lexeme number = scan_take(scanner);
    uint64_t sign = UINT64_C(1) << (kind == LEXEME_F32 ? 31 : 63);
    if (negative)
        number.bits = kind == LEXEME_INTEGER ? -number.bits : number.bits ^ sign;
    return number;
}

void scan_skip_braces(Scanner *scanner) {
    const char *at = scanner->next;
    unsigned depth = scan_at(scanner, '{');
    while (depth && *(at += strcspn(at, "{}/\""))) {
        const char *after = *at == '"' ? find_closing_quote(at + 1) : skip_comment(at);
        depth += (*at == '{') - (*at == '}');
        at = after + (*after && (after == at || *at == '"'));
    }
    if (depth || !scan_at(scanner, '{'))
        scan_fail(scanner, "expected a pair of braces");
    scan_from(scanner, at);
}

void scan_skip_line(Scanner *scanner) {
    scan_from(scanner, scanner->next + strcspn(scanner->next, "\n"));
}

void scan_stop(Scanner *scanner) {
    scanner->failed = true;
    scan_from(scanner, "");
}

void scan_fail(Scanner *scanner, const char *format, ...) {
    if (scanner->failed)
        return;
    Place place = {1, 0};
    for (const char *at = scanner->text; *at && at != scanner->token.text.start; at++)
        place.line += *at == '\n';
    va_list arguments;
    va_start(arguments, format);
    diagnostics_addv(scanner->diagnostics, DIAG_SYNTAX, scanner->file, place, format, arguments);
    va_end(arguments);
    scan_stop(scanner);
}

bool text_among(Text text, const char *list) {
    for (size_t length; *list; list += length + (list[length] == ' ')) {
        length = strcspn(list, " ");
        if (length == text.length && memcmp(list, text.start, length) == 0)
            return true;
    }
    return false;
}

static unsigned hash_text(const void *key) {
    const Text *text = key;
    unsigned hash = 0;
    for (size_t i = 0; i < text->length; i++)
        hash = hash * 33 + (unsigned char)text->start[i];
    return hash;
}

static int texts_equal(const void *first, const void *second) {
    return text_equal(*(const Text *)first, *(const Text *)second);
}

GHashTable *text_table_new(GDestroyNotify free_value) {
    return g_hash_table_new_full(hash_text, texts_equal, NULL, free_value);
}
