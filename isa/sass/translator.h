// Turns one machine instruction at a time into parts: gpusim's instructions, which issue together.
// A reader takes the words and operands that it knows. If any is left over, the whole instruction
// is refused, so nothing is ever guessed.
#pragma once

#include "isa/ptx/routine.h"
#include "isa/sass/listing.h"
#include "isa/sass/parse.h"

// State that a card keeps outside the registers. malloc's own registers follow.
enum { WARP_MASK_REGISTER = FIRST_HIDDEN, BARRIER_RESULT_REGISTER, FIRST_LIBRARY_REGISTER };

enum {
    FIRST_PARAMETER = 0x210, // its offset in bank 0
    BLOCK_RANK_MARK = 1,     // an immediate's `index`, for aim.c
};

typedef struct {
    uint32_t offset; // in the bank
    uint64_t bytes, address;
    bool is_used; // by this kernel's PTX
} ConstantVariable;

typedef enum { BANK_LAUNCH = 0, BANK_COMPILER = 2, BANK_USER = 3, BANK_ADDRESSES = 4 } SassBank;

typedef struct {
    const SassModule *module;
    const PtxModule *ptx;
    const PtxEntry *entry;
    const PtxOptions *options;
    const Kernel *twin; // the same kernel, from its PTX
    Diagnostics *diagnostics;
    bool failed;

    SassListing listing;
    GArray *code, *machine_code;
    Symbols symbols;
    unsigned shared_origin;
    uint32_t stack_top;
    SassData banks[BANK_ADDRESSES + 1];
    int bank_symbols[BANK_ADDRESSES + 1]; // of those that are tables; 0 until one is needed
    GByteArray *tables;
    GArray *constant_variables;
    GHashTable *constants_of_line; // see aim_constants.c
    GPtrArray *callees;            // the Definitions that a call through a pointer may reach

    // What earlier instructions have set up:
    uint32_t join_addresses[MAX_BARRIERS]; // for each convergence barrier
    uint32_t yield_address;                // of the latest YIELD, or 0
    bool has_warp_mask, is_collective, fenced_block;
    Opcode barrier_reduction; // OP_ADD, OP_AND or OP_OR

    // The instruction in hand:
    const Listed *listed;
    SassInstruction now;
    Operand guard;
    unsigned next_field, first_part, temporaries, temporary_predicates;
} Translator;

// Only the first refusal is reported. The second form names the instruction in hand.
void sass_refuse_because(Translator *t, const char *format, ...) G_GNUC_PRINTF(2, 3);
void sass_refuse(Translator *t);

// Words. A list is written as "GPU SYS".
bool sass_take(Translator *t, const char *list); // all that are in the list
// The place in the list of the first word that is in it, or `otherwise`.
int sass_choose(Translator *t, const char *list, int otherwise);
void sass_take_rounding(Translator *t, Instruction *how); // with .FTZ and .SAT

// Operands, in turn.
SassFieldKind sass_peek(const Translator *t);
SassField *sass_field(Translator *t, SassFieldKind kind); // FIELD_NOTHING for any kind
Operand sass_register(Translator *t, int index, unsigned words);
Operand sass_result(Translator *t, unsigned words);
Operand sass_predicate_result(Translator *t);
Operand sass_predicate(Translator *t);
Operand sass_source(Translator *t, Type type);
void sass_sources(Translator *t, Type type, Operand *sources, unsigned count);
Operand sass_plain_source(Translator *t, Type type); // which may have no sign
uint32_t sass_integer(Translator *t, uint32_t most);
uint32_t sass_label(Translator *t);
// Each takes a mark off the next operand, for a reader that applies it itself.
bool sass_take_mark(Translator *t, char mark);         // '-', '~' or '|'
int sass_take_suffix(Translator *t, const char *list); // its place in the list, or -1

// Parts. The pointer lasts until the next is added.
Instruction *sass_emit(Translator *t, Opcode opcode, Type type, Operand d, Operand a, Operand b,
                       Operand c);
Instruction *sass_last(const Translator *t);
Operand sass_temporary(Translator *t, unsigned words); // with no words, a predicate
// Each of these puts its result in a new temporary.
Operand sass_compute(Translator *t, Opcode opcode, Type type, Operand a, Operand b, Operand c);
Operand sass_unary(Translator *t, Opcode opcode, Type type, Operand a);
Operand sass_binary(Translator *t, Opcode opcode, Type type, Operand a, Operand b);
Operand sass_compare(Translator *t, Type type, Operand a, Compare how, Operand b);
Operand sass_select(Translator *t, Operand condition, Operand if_true, Operand if_false);
Operand sass_convert(Translator *t, Type to, Type from, Operand value);
Operand sass_pair(Translator *t, Operand low, Operand high);
// If the last part computed the value, it now writes `d` instead, and the temporary is no more.
void sass_assign(Translator *t, Type type, Operand d, Operand value);

static inline bool is_literal(Operand operand, uint64_t bits) {
    return operand.kind == OPERAND_IMMEDIATE && operand.bits == bits;
}

Operand sass_not(Operand predicate);

// Adds the parts of a listed instruction, in the order that they run.
void sass_read_instruction(Translator *t, const Listed *listed);
// Likewise for an instruction of gpusim's own, whose parts are added between these two.
void sass_begin_instruction(Translator *t, const Listed *listed);
void sass_end_instruction(Translator *t, TimingClass timing);

// Shared among the readers.
Compare sass_take_comparison(Translator *t);
Opcode sass_take_combination(Translator *t); // OP_AND, OP_OR or OP_XOR
Operand sass_extreme(Translator *t, Type type, Operand a, Operand b, Operand wants_least);
Operand sass_float_extreme(Translator *t, Operand a, Operand b, Operand wants_least, bool keeps_nan,
                           bool flushes);
Operand sass_widen(Translator *t, bool is_brain, Operand half);
Operand sass_narrow(Translator *t, bool is_brain, Type from, Operand value, Rounding rounding);
Operand sass_narrow_pair(Translator *t, bool is_brain, Operand low, Operand high,
                         Rounding rounding);
Instruction sass_take_size(Translator *t, Opcode opcode); // a load or store, without operands
void sass_set_address(Translator *t, const SassField *field, Instruction *access);
void sass_add_access(Translator *t, Instruction access);
Operand sass_constant(Translator *t, const SassField *field, Type type);
Operand sass_launch_constant(Translator *t, uint32_t offset, Type type);
Operand sass_launch_value(const Translator *t, LaunchValue value);
Operand sass_window(Translator *t, int symbol); // the generic address of its start
uint64_t sass_address_of(Translator *t, Text name);
const Definition *sass_definition(const Translator *t, Text name); // in the PTX, or NULL

// The steps of translate.c.
void sass_read_banks(Translator *t);
void sass_clear_banks(Translator *t);
void sass_name_library(Translator *t);
void sass_add_library(Translator *t);
void sass_aim_shared_accesses(const Translator *t, Kernel *kernel);
void sass_aim_constants(Translator *t);
bool sass_line_may_read(const Translator *t, int line, unsigned variable); // a ConstantVariable
bool sass_pack_registers(Kernel *kernel);

#define SASS(name, reader, opcode, timing) void sass_read_##reader(Translator *t, Opcode);
#include "isa/sass/opcodes.def"
#undef SASS
