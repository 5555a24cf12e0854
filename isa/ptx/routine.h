// A function between PTX and a Kernel: gpusim's instructions, over as many registers as it likes.
// A register or predicate operand's `index` is a cell, and a constant's is a byte offset.
#pragma once

#include "isa/ptx/symbols.h"
#include "isa/ptx/unit.h"

enum {
    NO_CELL = 0,
    ANY_REGISTER = -1,
    STACK_REGISTER = 0, // holds where the frame starts, in a kernel that recurses
    FIRST_PASSING_REGISTER = 2,
    PASSING_REGISTERS = 32, // further words of arguments go through the start of local memory
};

// A predicate, or one word of a value. A value's 1, 2 or 4 cells get registers in a row.
typedef struct {
    uint32_t first; // cell of its value
    uint8_t words;  // of its value
    bool is_predicate;
    bool is_brief;   // it only carries a spilled value to or from one instruction
    bool is_written; // so far, while a parameter is being put together
    int fixed;       // the register that it must have, or ANY_REGISTER
} Cell;

typedef struct {
    uint32_t first, count;
} Cells;

typedef struct Routine Routine;

typedef struct {
    Instruction code;   // a branch's target is a label; a step that was removed is a nop
    uint32_t label;     // that this nop places, or 0
    uint32_t group;     // neighbours in one group, other than 0, are one instruction on a card
    bool contracts;     // a multiplication or addition that may become half of an fma
    bool reads_only;    // a load from memory that the kernel never changes
    bool narrows;       // it takes the lower half of a generic address, as an offset in its space
    uint32_t handed[2]; // cells that hold that address all through the routine, or 0; see aim.c
    Routine *callee;
    Cells passed, received; // at a call, a return or the first step
} Step;

struct Routine {
    const Definition *function;
    GArray *steps, *cells;
    uint32_t label_count; // they are numbered from 1
    int line;             // of its first call, for code that has no line of its own
    uint32_t stack_cell;  // STACK_REGISTER
    uint32_t frame_cell;  // where its frame starts in local memory; set by its second step
    uint64_t frame_bytes;
    unsigned frame_alignment;
    Depot depot;
    GArray *variables; // of Variable, with offsets in its frame; NULL unless they are kept

    // With all that it calls:
    unsigned circle; // the same for routines that call each other
    unsigned call_depth;
    bool is_recursive;                // then its frame is on the stack
    uint64_t frame_start, frames_end; // of those that are not
    unsigned registers, predicates;   // that it may change
    uint32_t first_pc;
};

Routine *routine_new(const Definition *function);
void routine_free(void *routine);

static inline Step *routine_step(const Routine *routine, size_t index) {
    return &g_array_index(routine->steps, Step, index);
}

static inline Cell *routine_cell(const Routine *routine, size_t index) {
    return &g_array_index(routine->cells, Cell, index);
}

// A new value, or with no words a new predicate.
Operand routine_value(Routine *routine, unsigned words);
uint64_t routine_reserve_frame(Routine *routine, uint64_t bytes, unsigned alignment);

// Drops the steps that were removed.
void routine_compact(Routine *routine);

#define HALF_PAIR_SIGNS UINT32_C(0x80008000)
#define NO_OPERAND ((Operand){0})

static inline Operand immediate(uint64_t bits) {
    return (Operand){.kind = OPERAND_IMMEDIATE, .bits = bits};
}

static inline Operand register_at(uint32_t cell) {
    return (Operand){.kind = OPERAND_REGISTER, .index = cell};
}

// Where its frame starts in local memory.
static inline Operand routine_frame(const Routine *routine) {
    return routine->is_recursive ? register_at(routine->stack_cell)
                                 : immediate(routine->frame_start);
}

// One word of a 64-bit operand, or of a vector.
Operand operand_word(Operand operand, unsigned word);

// d = opcode(a, b, c), in its usual timing class.
Step step_of(Opcode opcode, Type type, Operand d, Operand a, Operand b, Operand c);
Step step_move(Type type, Operand d, Operand a);
Step step_bare(Opcode opcode);
Step step_branch(uint32_t label);
Step step_local_access(Symbols *symbols, Opcode opcode, Operand word, Operand base,
                       uint32_t offset);
Step step_label(uint32_t label);
void step_remove(Step *step);

static inline bool step_is_guarded(const Step *step) {
    return instruction_is_guarded(&step->code);
}

// Whether it only computes, from its operands alone.
bool step_is_arithmetic(const Step *step);
bool step_leaves(const Step *step); // the next step may not follow it

// The cells that a step reads, and then those that it writes.
typedef struct {
    Operand *operand; // NULL for `passed` and `received`
    Cells cells;
    Type type;
    bool writes;
} Touch;

enum { MAX_TOUCHES = MAX_SOURCES + 5 };
unsigned step_touches(Step *step, Touch touches[MAX_TOUCHES]);

#define FOR_EACH_TOUCH(touch, step)                                                                \
    for (Touch touches[MAX_TOUCHES], *(touch) = touches,                                           \
                                     *touches_end = touches + step_touches(step, touches);         \
         (touch) < touches_end; (touch)++)

#define FOR_EACH_CELL(cell, cells)                                                                 \
    for (uint32_t(cell) = (cells).first; (cell) < (cells).first + (cells).count; (cell)++)
