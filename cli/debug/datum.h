// A value that the debugger can show: where it is stored, and reading it from there.
#pragma once

#include "cli/debug/viewpoint.h"

typedef enum {
    DATUM_BITS,    // a value that is stored nowhere
    DATUM_SPECIAL, // `index` says which
    DATUM_REGISTER,
    DATUM_PREDICATE,
    DATUM_MEMORY, // `offset` bytes into `region`
} DatumKind;

typedef struct {
    DatumKind kind;
    Type type; // its own, its elements', or that of what it points to
    bool is_pointer;
    unsigned index, rank;
    uint64_t bits;
    uint64_t size[MAX_DIMENSIONS];
    Region region;
    int64_t offset;
} Datum;

Datum datum_of_number(double value);
uint64_t datum_elements(const Datum *datum);

// For one that is no array.
uint64_t datum_bits(const Viewpoint *view, const Datum *datum);
double datum_number(const Viewpoint *view, const Datum *datum);
