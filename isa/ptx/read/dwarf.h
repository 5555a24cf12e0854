// The DWARF that `nvcc -G` appends to PTX, as a tree of entries. Addresses in it are the names of
// labels and variables. What is malformed or unknown ends the tree early, and is no error.
#pragma once

#include "isa/ptx/unit.h"
#include "isa/variable.h"

// One part of a variable's location.
typedef struct {
    Text from;       // the label from which it holds; empty if it always does
    char in[9];      // the register that has the value, or ""
    Text symbol;     // or else what it is in,
    uint64_t offset; // and how far
} Whereabout;

typedef struct DwarfEntry {
    unsigned tag, encoding, file, line;
    const char *name; // NULL if it has none
    uint64_t type;    // another entry's offset, or 0
    uint64_t bytes, count;
    Text first_label, end_label;
    GArray *whereabouts; // NULL if it has no location
    struct DwarfEntry *child, *sibling;
} DwarfEntry;

enum {
    TAG_ARRAY = 0x01,
    TAG_CLASS = 0x02,
    TAG_ENUMERATION = 0x04,
    TAG_PARAMETER = 0x05,
    TAG_BLOCK = 0x0b,
    TAG_MEMBER = 0x0d,
    TAG_POINTER = 0x0f,
    TAG_REFERENCE = 0x10,
    TAG_STRUCTURE = 0x13,
    TAG_TYPEDEF = 0x16,
    TAG_BASE = 0x24,
    TAG_CONST = 0x26,
    TAG_FUNCTION = 0x2e,
    TAG_VARIABLE = 0x34,
    TAG_VOLATILE = 0x35,
    TAG_RESTRICT = 0x37,
};

typedef struct Dwarf Dwarf;

Dwarf *dwarf_read(const Unit *unit);
void dwarf_free(Dwarf *dwarf);

const DwarfEntry *dwarf_root(const Dwarf *dwarf); // NULL if there is none
const DwarfEntry *dwarf_function_at(const Dwarf *dwarf, Text label);

// The type at that offset, without its typedefs and qualifiers; NULL for void.
const DwarfEntry *dwarf_type(const Dwarf *dwarf, uint64_t offset);

// Sets a variable's type, rank and sizes.
void dwarf_describe(const Dwarf *dwarf, const DwarfEntry *type, Variable *variable);
