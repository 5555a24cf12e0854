// The memory that kernels can reach. Its addresses are the same in every run, and lie far enough
// apart that a stray one still names the allocation that it came from.
#pragma once

#include "cudart/check/caller.h"
#include "cudart/runtime.h"

typedef enum {
    MEMORY_DEVICE,
    MEMORY_CONSTANT,
    MEMORY_MANAGED,
    MEMORY_PINNED,
    MEMORY_REGISTERED, // the program's own, which it has pinned
} MemoryKind;

typedef struct Allocation {
    MemoryKind kind;
    uint8_t *address; // that the program sees; in device memory, nothing is there for the host
    uint8_t *data;    // that the simulator uses
    size_t bytes;
    uint64_t file_offset; // see views.h
    size_t pitch;         // or 0
    char *name;
    Type type;
    bool is_typed;              // by a kernel's parameter
    unsigned flags;             // that it was pinned with
    bool is_variable;           // and so cannot be freed
    bool uploaded;              // the host has copied to it
    uint8_t *pages;             // see pages.h
    GList *recency;             // likewise
    GList *busy;                // see footprint.c
    GPtrArray *footprints;      // see footprint.h
    Caller *made_by, *freed_by; // NULL if the program did not ask for that
} Allocation;

// NULL if the GPU or this computer has no room. With no name, it is called "allocation 2".
Allocation *allocation_new(MemoryKind kind, size_t bytes, const char *name);

// NULL if it overlaps another.
Allocation *allocation_register(void *address, size_t bytes, const char *name);

void allocation_free(Allocation *allocation);
void allocation_free_all(void); // but the variables

GPtrArray *allocation_list(void); // by rising address

// The allocation that holds an address, or NULL.
Allocation *allocation_at(const void *address);

// The same among the last few thousand that the program has freed. Their memory is gone.
const Allocation *allocation_freed_at(const void *address);

// Whether only this library can have handed out an address, though it may have been freed since.
bool address_is_ours(const void *address);

int address_compare(const void *a, const void *b); // the lower comes first

bool allocation_on_host(const Allocation *allocation); // host code can touch it
bool allocation_is_pinned(const Allocation *allocation);
uint64_t allocation_free_bytes(void); // on the GPU

Array allocation_array(const Allocation *allocation); // which borrows its name

// Says what messages call it, and what its elements are. NULL and TYPE_NONE change nothing.
void allocation_describe(Allocation *allocation, const char *name, Type type);

void allocation_fill(Allocation *allocation, size_t offset, int value, size_t bytes);
