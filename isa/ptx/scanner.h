// PTX text as tokens. After an error every token is the end, so a parser need not check each step.
#pragma once

#include "isa/diagnostic.h"

#include <stdint.h>
#include <string.h>

typedef struct {
    const char *start;
    size_t length;
} Text;

// For "%.*s".
#define TEXT(text) (int)MIN((text).length, 200), (text).start

typedef enum {
    LEXEME_END,
    LEXEME_NAME,   // ld, %r1, $L__BB0_2
    LEXEME_WORD,   // .global, whose text leaves out the dot
    LEXEME_STRING, // whose text leaves out the quotes
    LEXEME_INTEGER,
    LEXEME_F32,
    LEXEME_F64,
    LEXEME_MARK, // any other character
} LexemeKind;

typedef struct {
    LexemeKind kind;
    Text text;
    uint64_t bits; // of a number
} Lexeme;

typedef struct {
    const char *file, *text; // for diagnostics
    const char *next;
    Lexeme token;
    Diagnostics *diagnostics;
    bool failed;
} Scanner;

// Goes on from `at`, in a text that ends with a 0.
void scan_from(Scanner *scanner, const char *at);
Lexeme scan_take(Scanner *scanner);

// Each takes the token only if it is the one asked for.
bool scan_mark(Scanner *scanner, char mark);
bool scan_word(Scanner *scanner, const char *word);

// Each fails unless the token is the one asked for.
void scan_expect(Scanner *scanner, char mark);
Text scan_name(Scanner *scanner);
uint64_t scan_integer(Scanner *scanner);
Lexeme scan_number(Scanner *scanner); // of any kind, with its sign

// Passes over { ... }, quickly.
void scan_skip_braces(Scanner *scanner);
// Passes over the rest of the line that the token is on.
void scan_skip_line(Scanner *scanner);

// Only the first failure is reported.
void scan_fail(Scanner *scanner, const char *format, ...) G_GNUC_PRINTF(2, 3);
void scan_stop(Scanner *scanner); // after a diagnostic of the caller's own

static inline bool scan_going(const Scanner *scanner) {
    return scanner->token.kind != LEXEME_END;
}

static inline bool scan_at(const Scanner *scanner, char mark) {
    return scanner->token.kind == LEXEME_MARK && *scanner->token.text.start == mark;
}

static inline Text text_of(const char *string) {
    return (Text){string, strlen(string)};
}

static inline bool text_is(Text text, const char *string) {
    return strncmp(text.start, string, text.length) == 0 && !string[text.length];
}

static inline bool text_equal(Text a, Text b) {
    return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

static inline bool text_starts(Text text, const char *prefix) {
    return text.length >= strlen(prefix) && strncmp(text.start, prefix, strlen(prefix)) == 0;
}

// Whether the text is one of the words of a list such as "ca cg cs".
bool text_among(Text text, const char *list);

// A table whose keys are Texts, each the first member of its value.
GHashTable *text_table_new(GDestroyNotify free_value);
