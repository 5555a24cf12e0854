// Under --check: the bytes that unfinished work reads and writes, and races with them. Each
// allocation keeps the footprints on it until the host has waited for their work.
#pragma once

#include "cudart/allocation.h"
#include "cudart/check/order.h"
#include "sim/analysis/wording.h"
#include "sim/exec/executor.h"

typedef enum { USE_READ, USE_WRITE, USE_ATOMIC, USE_ALLOCATE, USE_FREE } Use;

// What one line of a kernel, or one call, did to an allocation.
typedef struct {
    Ticket ticket;
    Words work; // "cudaMemcpyAsync at line 30", "fill (launched at line 31)"
    int line;   // in the kernel, or 0
    Use use;
    bool signals; // it is volatile, as a flag that the host polls would be
    size_t low, high;
    uint8_t *bits; // one for each byte of the allocation; NULL if all from low to high are set
} Footprint;

// The lowest of these bytes that it covers, or -1.
int64_t footprint_first(const Footprint *footprint, size_t offset, size_t bytes);

// "writes it at line 5"
Words footprint_deed(const Footprint *footprint);

// Work is described between these two. `line` is that of its call.
void footprints_begin(WorkStream *stream, const char *name, bool is_kernel, int line);
void footprints_end(void);

// Bytes that a call uses.
void footprints_add(Allocation *allocation, Use use, size_t offset, size_t bytes);

// Bytes that these lanes of a kernel have just used. A repeated call changes nothing.
void footprints_add_lanes(Allocation *allocation, const Executor *x, const Instruction *instruction,
                          const Region *region, uint32_t lanes);

// All of a call that uses one range.
void footprints_call(const char *name, WorkStream *stream, Allocation *allocation, Use use);

// Of the allocations that host code can touch, those with footprints that it has not waited for.
const GList *footprints_unfinished(void);

void footprints_forget(Allocation *allocation);
