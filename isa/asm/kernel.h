// A kernel while it is being assembled: its symbols, constant slots and labels.
#pragma once

#include "isa/asm/assembler.h"

// What an instruction asks of the array that it names.
typedef struct {
    Type type; // TYPE_NONE for lea
    Space space;
    bool writes, is_atomic;
    unsigned symbol;
    int line;
} Access;

typedef struct KernelDraft {
    Kernel kernel; // without the lists below, until kernel_finish()
    unsigned index;
    GArray *code, *symbols, *slots;
    GArray *argument_accesses; // of Access, each different one once; every launch checks them
    // `mov.u64 r2, x` takes an array's address or a scalar's value. These are the indices of such
    // instructions, with the argument in `symbol`, until kernel_settle_moves() knows which.
    GArray *open_moves;
    GHashTable *labels;         // name to instruction index
    GHashTable *numeric_labels; // digits to how often they have been a label so far
    GArray *label_uses;
    bool label_at_end;
    bool has_bad_heading; // so its arguments are not known
    bool has_errors;
    bool is_launched;
} KernelDraft;

void kernel_draft_free(void *data);

Symbol *kernel_symbol(const KernelDraft *draft, unsigned index);

// The current kernel's symbol for a name that is used as an array, or NO_SYMBOL after an error.
int kernel_array_symbol(Assembler *as, const Token *name);

// Makes `operand` read a scalar argument as this type.
bool kernel_read_argument(Assembler *as, KernelDraft *draft, unsigned symbol, Type type,
                          Place place, Operand *operand);

// Checks a memory instruction against its array, or notes it for the launches to check.
bool kernel_check_access(Assembler *as, const Instruction *instruction, Place place);

// Why the access cannot go to this array, or NULL. Free it with g_free.
char *access_problem(const Access *access, const char *name, Type element, Space space);

// `arguments` are the first launch's, or NULL if there is none.
bool kernel_settle_moves(Assembler *as, KernelDraft *draft, const Argument *arguments);

// Ends the current kernel, if there is one.
void kernel_close(Assembler *as);

// Moves everything out of the draft.
Kernel kernel_finish(KernelDraft *draft);

// label.c
void labels_init(KernelDraft *draft);
bool label_define(Assembler *as, const Token *name);
bool label_use(Assembler *as, unsigned source); // by src[source] of the next instruction
void labels_resolve(Assembler *as);

// An empty kernel that takes any arguments, in place of one that is not in this source.
KernelDraft *kernel_stand_in(Assembler *as, const Token *name, unsigned argument_count);
