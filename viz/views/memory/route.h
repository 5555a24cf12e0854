// Where one instruction's lanes went in memory, and what that cost against the least it could.
#pragma once

#include "sim/analysis/peaks.h"
#include "sim/analysis/wording.h"
#include "viz/session/session.h"

typedef enum {
    ROUTE_SECTORS,   // of a GPU's global or local memory
    ROUTE_BANKS,     // of its shared memory
    ROUTE_CONSTANTS, // the addresses that its constant cache serves in turn
    ROUTE_LINES,     // of a CPU's caches
} RouteKind;

enum { MAX_TARGETS = 64 };

// A sector, bank, constant or cache line.
typedef struct {
    uint64_t start; // its first byte; a bank's number
    uint32_t lanes;
    unsigned words; // that a bank must deliver
} Target;

typedef struct {
    const Side *side;
    const Record *record;
    RouteKind kind;
    Opcode opcode;
    int line;
    unsigned width;              // lanes in a warp or vector
    uint32_t lanes;              // that took part
    Target targets[MAX_TARGETS]; // by rising address; every bank is here, used or not
    unsigned target_count, target_bytes;
    unsigned cost, ideal; // in targets, or in passes over the banks
    unsigned used_bytes;
    unsigned repeats; // lanes of a GPU's global atomic that wait for another to the same element
} Route;

void route_trace(Route *route, const Side *side, const Record *record);

// On a CPU, the furthest level that the access had to go to.
MemoryLevel route_source(const Route *route);

// It cost more than the ideal, its lanes had to take turns, or on a CPU missed the nearest level.
bool route_is_costly(const Route *route);

// False if the address is outside the array that the first lane accessed.
bool route_element(const Route *route, uint64_t address, uint64_t *element);

// A kernel's shared array, described as one of the program's would be.
Array symbol_shape(const Symbol *symbol);

// In words.
Words route_element_words(const Route *route, uint64_t address); // "A[3][17]"
Words route_actor(const Route *route);                           // "Warp 2 of block 5"
const char *route_verb(const Route *route);                      // "loads"
Words route_cost_words(const Route *route, unsigned cost);       // "4 sectors", "1 pass"
void route_write_story(const Route *route, GString *out);

static inline uint64_t route_address(const Route *route, unsigned lane) {
    return route->record->access.address[lane];
}
