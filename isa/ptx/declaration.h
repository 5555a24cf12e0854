// PTX's types, and its declarations of registers, parameters and variables.
#pragma once

#include "isa/bits.h"
#include "isa/ptx/scanner.h"
#include "isa/type.h"

typedef enum { HALF_NONE, HALF_F16, HALF_BF16 } Half;

// A 16-bit float, or a pair of them, is held as the integer of its size.
typedef struct {
    const char *name;
    Type type;
    Half half;
} PtxType;

const PtxType *ptx_find_type(Text name); // NULL if there is none

// A number's bits as a value of this type.
uint64_t ptx_literal_bits(Lexeme number, Type type);

typedef enum {
    STORAGE_NONE,
    STORAGE_REGISTER,
    STORAGE_PARAMETER,
    STORAGE_GLOBAL,
    STORAGE_CONST,
    STORAGE_SHARED,
    STORAGE_LOCAL,
} Storage;

typedef struct {
    Text name;
    Storage storage;
    const PtxType *type; // NULL for one that gpusim lacks, which `foreign` names
    Text foreign;
    unsigned vector, alignment;
    uint64_t bytes; // 0 for an array of no stated size
    unsigned range; // %r<5> declares %r0 to %r4
    bool managed;
} Declaration;

// Reads what comes before the names, as in ".shared .align 4 .b8". False if the token begins no
// declaration.
bool ptx_read_qualifiers(Scanner *scanner, Declaration *declaration);

// Reads a name and its sizes.
void ptx_read_declarator(Scanner *scanner, Declaration *declaration);

// Reads "(.param .b32 a, ...)", if that comes next, into a new array of Declarations.
GArray *ptx_read_parameter_list(Scanner *scanner);

static inline uint64_t ptx_align(uint64_t offset, uint64_t alignment) {
    return round_up(offset, alignment);
}
