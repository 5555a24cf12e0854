// The names of a kernel that comes from PTX: its parameters, each shared variable and local array,
// and the whole of its shared and of its local memory.
#pragma once

#include "isa/program.h"
#include "isa/ptx/declaration.h"

enum { PARAMETERS_SYMBOL = 0, MOST_SHARED_VARIABLES = MAX_SYMBOLS - 3 };

// The values that follow the parameters in the constant bank, 8 bytes each.
typedef enum {
    LAUNCH_START_CYCLE,
    LAUNCH_GRID_WORKSPACE,
    LAUNCH_HEAP,
    LAUNCH_HEAP_BYTES,
    LAUNCH_VALUE_COUNT
} LaunchValue;

// PTX declares a function's local arrays as one "depot", and shows only where in it each starts.
typedef struct {
    uint64_t offset, bytes; // in its frame
    GArray *arrays;         // their symbols
} Depot;

typedef struct {
    GArray *list;               // of Symbol
    GHashTable *declared;       // a shared variable's symbol, by where its name is in the text
    int shared, local, dynamic; // each 0 until it is needed
    GArray *placings;           // of the shared variables with a size
    unsigned dynamic_alignment;
    unsigned local_arrays;
    bool names_pointers[SPACE_LOCAL + 1]; // see aim.c
} Symbols;

Symbols symbols_new(unsigned parameter_bytes);
void symbols_clear(Symbols *symbols);

static inline Symbol *symbols_at(const Symbols *symbols, int symbol) {
    return &g_array_index(symbols->list, Symbol, symbol);
}

int symbols_whole(Symbols *symbols, Space space); // of shared or local memory

// Gives a shared variable a symbol, once. Arrays of no stated size are all one.
// Returns 0 if the kernel has too many variables.
int symbols_shared_variable(Symbols *symbols, const Declaration *declared);
// Lays them out as ptxas does: those declared in the text from the kernel's `body` on, then those
// declared before it, then the one of no stated size. Returns all their bytes.
uint64_t symbols_place_shared(Symbols *symbols, const char *body, unsigned dynamic_bytes);

// Returns the symbol of the array at that offset, or 0 if the kernel has too many. It has no
// elements until symbols_place_local() makes each reach to the next.
int symbols_local_array(Symbols *symbols, Depot *depot, uint64_t offset);
void symbols_place_local(Symbols *symbols, const Depot *depot, uint64_t frame_start);

// PTX declares arrays as bytes, so an array takes the type that it is first accessed as.
void symbols_learn_type(Symbols *symbols, int symbol, Type type);

uint32_t launch_value_offset(const Symbol *parameters, LaunchValue value);

// A cycle in nanoseconds, as a 64-bit fraction with this many bits before its point.
enum { PERIOD_WHOLE_BITS = 10 };

static inline uint64_t clock_period(unsigned mhz) {
    return (UINT64_C(1000) << (64 - PERIOD_WHOLE_BITS)) / mhz;
}
