// One instruction of PTX, split into its name, words, types and arguments.
#include "isa/ptx/read/reader.h"

// The argument that "$2" stands for in an expansion, or NULL.
static const PtxArgument *bound_argument(Reader *r, Text name) {
    if (!r->expanded || name.length != 2 || name.start[0] != '$' || !g_ascii_isdigit(name.start[1]))
        return NULL;
    unsigned index = (unsigned)(name.start[1] - '0');
    reader_argument(r, r->expanded, index);
    return r->scanner.failed ? NULL : &r->expanded->arguments[index];
}

static Term read_named_term(Reader *r) {
    Scanner *scanner = &r->scanner;
    Term term = {.kind = TERM_NAME, .token = scan_take(scanner)};
    Text *name = &term.token.text;
    const PtxArgument *bound = bound_argument(r, *name);
    if (bound)
        return bound->terms[0];
    bool is_second = r->expanded && text_is(*name, "$p");
    if (is_second && r->expanded->arguments[0].count == 2)
        return r->expanded->arguments[0].terms[1];
    if (is_second || text_is(*name, "_"))
        term.kind = TERM_SINK;
    else if (!reader_find_register(r, *name, &term) && scanner->token.kind == LEXEME_WORD &&
             scanner->token.text.start == name->start + name->length + 1)
        name->length += 1 + scan_take(scanner).text.length; // as in %tid.x
    return term;
}

Term reader_term(Reader *r) {
    Scanner *scanner = &r->scanner;
    bool negated = scan_mark(scanner, '!');
    Term term = scanner->token.kind == LEXEME_NAME
                    ? read_named_term(r)
                    : (Term){.kind = TERM_NUMBER, .token = scan_number(scanner)};
    term.operand.negated ^= negated;
    while (scan_mark(scanner, '+') || scan_at(scanner, '-'))
        *(term.kind == TERM_NUMBER ? &term.token.bits : &term.offset) += scan_number(scanner).bits;
    return term;
}

static void add_term(Reader *r, Statement *s, PtxArgument *argument) {
    if (s->term_count == MAX_TERMS) {
        reader_refuse(r, "an instruction with more than %d operands", MAX_TERMS);
        return;
    }
    s->terms[s->term_count++] = reader_term(r);
    argument->count++;
}

static PtxArgument read_argument(Reader *r, Statement *s) {
    Scanner *scanner = &r->scanner;
    const PtxArgument *bound = bound_argument(r, scanner->token.text);
    if (bound) {
        scan_take(scanner);
        return *bound;
    }
    PtxArgument argument = {.terms = s->terms + s->term_count};
    char closing = scan_mark(scanner, '{') ? '}' : (scan_mark(scanner, '(') ? ')' : '\0');
    argument.is_list = closing != '\0';
    if (!closing && scan_mark(scanner, '['))
        closing = ']';
    if (closing != ')' || !scan_at(scanner, ')'))
        do
            add_term(r, s, &argument);
        while (scan_mark(scanner, closing ? ',' : '|'));
    if (closing)
        scan_expect(scanner, closing);
    return argument;
}

static void read_words(Reader *r, Statement *s) {
    while (r->scanner.token.kind == LEXEME_WORD) {
        Text word = scan_take(&r->scanner).text;
        const PtxType *type = ptx_find_type(word);
        s->spelling.length = (size_t)(word.start + word.length - s->spelling.start);
        if (type ? s->type_count == G_N_ELEMENTS(s->types) : s->word_count == MAX_WORDS)
            reader_refuse_statement(r, s);
        else if (type)
            s->types[s->type_count++] = type;
        else
            s->words[s->word_count++] = word;
    }
}

void reader_parse(Reader *r, Statement *s, Text name) {
    Scanner *scanner = &r->scanner;
    memset(s, 0, offsetof(Statement, terms));
    s->name = s->spelling = name;
    read_words(r, s);
    while (scan_going(scanner) && !scan_at(scanner, ';') && s->argument_count < MAX_ARGUMENTS) {
        if (s->argument_count)
            scan_expect(scanner, ',');
        s->arguments[s->argument_count++] = read_argument(r, s);
    }
    scan_expect(scanner, ';');
}

bool statement_take(Statement *s, const char *words) {
    bool found = false;
    for (Text *word = s->words; word < s->words + s->word_count; word++)
        if (word->length && text_among(*word, words)) {
            word->length = 0;
            found = true;
        }
    return found;
}

void statement_take_rounding(Statement *s, Instruction *code) {
    static const char *const integral[ROUND_COUNT] = {"rni", "rzi", "rmi", "rpi"};
    for (Rounding rounding = 0; rounding < ROUND_COUNT; rounding++) {
        bool whole = statement_take(s, integral[rounding]);
        code->integral |= whole;
        if (whole || statement_take(s, rounding_name(rounding)))
            code->rounding = rounding;
    }
    code->flush_to_zero = statement_take(s, "ftz");
    code->saturate = statement_take(s, "sat");
}

Compare statement_take_compare(Statement *s) {
    static const char *const unsigned_names[COMPARE_COUNT] = {"", "lo", "", "ls", "hi", "", "hs"};
    for (Compare compare = COMPARE_LESS; compare < COMPARE_COUNT; compare++)
        if (statement_take(s, compare_name(compare)) ||
            (unsigned_names[compare] && statement_take(s, unsigned_names[compare])))
            return compare;
    return COMPARE_NONE;
}

const Term *reader_argument(Reader *r, const Statement *s, unsigned index) {
    static const Term missing = {.kind = TERM_SINK, .token.text = {"_", 1}};
    if (index < s->argument_count && s->arguments[index].count)
        return s->arguments[index].terms;
    scan_fail(&r->scanner, "'%.*s' has too few operands", TEXT(s->spelling));
    return &missing;
}

const PtxType *reader_type(Reader *r, const Statement *s, unsigned index) {
    if (index < s->type_count)
        return s->types[index];
    reader_refuse_statement(r, s);
    return ptx_find_type(text_of("b32"));
}
