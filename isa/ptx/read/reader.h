// Reads a function's body into a Routine, one statement at a time.
#pragma once

#include "isa/ptx/routine.h"

// One kernel, with all that it calls.
typedef struct {
    const PtxModule *module;
    const PtxOptions *options;
    const Definition *entry;
    Diagnostics *diagnostics;
    Symbols symbols;
    GPtrArray *routines; // the entry's first
    GHashTable *routine_of;
    GArray *listing;              // of PtxStatement
    GPtrArray *pointed_functions; // NULL until a call through a pointer
    unsigned passing_bytes; // at the start of local memory, for arguments beyond the registers
    GHashTable *dwarves;    // each unit's Dwarf; NULL until one is read
} Translation;

typedef struct Keeper Keeper;

// The function's routine, which is added to those still to be read if it is new.
Routine *translation_routine(Translation *translation, const Definition *function, int line);
bool read_routine(Translation *translation, Routine *routine);

// What a function declares.
typedef struct {
    Declaration declared;
    uint32_t *cells; // of each register, from its first use
    Cells words;     // of a parameter that is passed in a call
    uint64_t offset; // in the frame, or among a kernel's parameters
    bool in_frame;
    const char *targets; // where a list of .branchtargets is
} Name;

typedef struct {
    Translation *translation;
    Routine *routine;
    Scanner scanner;
    GArray *scopes;
    GArray *label_aliases;
    GArray *prologue;   // steps that must run once, after the parameters have arrived
    GHashTable *lines;  // Instruction.line for each place that a .loc has named
    const char *source; // the file and line that the user would know this by
    int source_line, line;
    uint32_t group, return_label;
    const struct Statement *expanded; // whose arguments $0, $1, ... stand for
    bool fenced_block;                // after a fence for the block, which leaves no instruction
    Keeper *keeper;                   // see keep.h
    int first_line;                   // that its first .loc names; 0 in a header
    bool located;                     // it has had one
} Reader;

typedef enum { TERM_NUMBER, TERM_REGISTER, TERM_NAME, TERM_SINK } TermKind;

typedef struct {
    TermKind kind;
    Lexeme token;    // the number or name
    Operand operand; // a register or predicate
    unsigned bytes;  // that the register was declared with
    uint64_t offset; // after a '+'
} Term;

// One term, an address in [], a list in {} or (), or two results with a '|' between them.
typedef struct {
    const Term *terms;
    unsigned count;
    bool is_list;
} PtxArgument;

enum { MAX_WORDS = 12, MAX_ARGUMENTS = 8, MAX_TERMS = 128 };

typedef struct Statement {
    Text name, spelling;
    Text words[MAX_WORDS]; // other than types; each is emptied when it has been understood
    const PtxType *types[3];
    PtxArgument arguments[MAX_ARGUMENTS];
    unsigned word_count, type_count, argument_count, term_count;
    Term terms[MAX_TERMS];
} Statement;

// scope.c

GArray *reader_scopes_new(void);
void reader_open_scope(Reader *r);
void reader_close_scope(Reader *r);
Name *reader_declare(Reader *r, const Declaration *declared);
Name *reader_find(const Reader *r, Text name);
bool reader_find_register(Reader *r, Text name, Term *term);
uint32_t reader_new_label(Reader *r);
uint32_t reader_label(Reader *r, Text name);
void reader_place_label(Reader *r, Text name);
void reader_resolve_labels(Reader *r);

// statement.c

void reader_parse(Reader *r, Statement *s, Text name);
Term reader_term(Reader *r);
bool statement_take(Statement *s, const char *words);          // any of a list such as "ca cg cs"
void statement_take_rounding(Statement *s, Instruction *code); // with .ftz and .sat
Compare statement_take_compare(Statement *s);

// Each fails unless the statement has that argument or type.
const Term *reader_argument(Reader *r, const Statement *s, unsigned index);
const PtxType *reader_type(Reader *r, const Statement *s, unsigned index);

// body.c

void reader_block(Reader *r); // up to the closing brace
void reader_refuse(Reader *r, const char *format, ...) G_GNUC_PRINTF(2, 3);
void reader_refuse_statement(Reader *r, const Statement *s);

// operand.c

Step *reader_add(Reader *r, Step step); // the pointer lasts until the next is added
Operand reader_temporary(Reader *r, Type type);
Operand reader_compute(Reader *r, Opcode opcode, Type type, Operand a, Operand b, Operand c);
Operand reader_pair(Reader *r, Operand low, Operand high);
void reader_convert(Reader *r, Type to, Operand d, Type from, Operand a);

// A 16-bit or 8-bit value has anything at all in the rest of its register.
Operand reader_source(Reader *r, const Term *term, Type type);
Operand reader_extended(Reader *r, const Term *term, Type type); // with the rest filled in
Operand reader_result(Reader *r, const Term *term, Type type);
Operand reader_operand(Reader *r, const Statement *s, unsigned index, Type type); // a source

// Gives a register a value of this type, which is extended if the register is wider.
void reader_assign(Reader *r, const Term *term, Type type, Operand value);

// Sets or reads up to 4 bytes of a word. Reading leaves anything above them.
void reader_put_bytes(Reader *r, uint32_t cell, unsigned offset, unsigned bytes, Operand value);
Operand reader_get_bytes(Reader *r, Operand word, unsigned offset);

// A variable's or function's address in its own space, as 64 bits, without the term's offset.
Operand reader_address_of(Reader *r, const Term *term, Space *space);

static inline Type promoted(Type type) {
    if (type == TYPE_PRED || type == TYPE_NONE || type_bytes(type) >= 4)
        return type;
    return type_kind(type) == KIND_SIGNED ? TYPE_S32 : TYPE_U32;
}

// special.c

bool reader_special(Reader *r, Text name, Operand *value); // as 64 bits

// expand.c

// Reads PTX text in place of a statement; see expansions.def.
void reader_expand(Reader *r, Statement *s, const char *format, ...) G_GNUC_PRINTF(3, 4);
bool reader_try_expansions(Reader *r, Statement *s);

// call.c

void reader_enter(Reader *r); // declares and receives the parameters
void reader_leave(Reader *r);
void reader_give_cells(Reader *r, Name *parameter);
void reader_move_to_frame(Reader *r, Name *parameter);

// control.c

void reader_branch_if(Reader *r, Type type, Operand value, Compare how, uint64_t bits,
                      uint32_t label);

// What reads each kind of statement. The opcode is the one that its name stands for, if any.
typedef void StatementReader(Reader *r, Statement *s, Opcode opcode);
StatementReader read_plain, read_multiply, read_compare, read_lop3; // arithmetic.c
StatementReader read_move, read_convert, read_cvta;                 // move.c
StatementReader read_half, read_half_conversion;                    // half.c
StatementReader read_load_store, read_atomic, read_async_copy;      // memory.c
StatementReader read_call, read_return;                             // call.c
StatementReader read_branch, read_indexed_branch, read_barrier, read_memory_barrier, read_fence,
    read_hint,
    read_warp_operation; // control.c
