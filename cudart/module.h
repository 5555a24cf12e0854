// The kernels and variables that a program registers before main(), and their translation.
#pragma once

#include "cudart/allocation.h"
#include "front/cuda/machine_code.h"
#include "front/cuda/signature.h"
#include "isa/ptx/module.h"

// A __global__ function.
typedef struct {
    const PtxEntry *entry;
    unsigned number;       // of the entry
    struct Binary *binary; // that it came in
    unsigned registers;    // from ptxas, or 0
    unsigned architecture; // that it was compiled for: 90
    Signature signature;
    int launch_line;
    GHashTable *kernels; // its translations
    uint64_t static_shared_bytes;
    int max_dynamic_shared_bytes, carveout_percent;
} Function;

// Reads what has been registered since the last call, and gives its variables memory.
void module_load(void);

// Takes variables and the functions' attributes back to their first values.
void module_reset(void);

// Each takes the address that host code knows it by, and is NULL for any other.
Function *module_function(const void *host);
Allocation *module_variable(const void *host);

// What a parameter points to, if it is of a pointer's size; or else NULL.
void *function_pointer(const Function *function, const uint8_t *parameters, unsigned index);

// What translation.c works from.
const PtxModule *module_ptx(void);
const uint64_t *module_addresses(void); // of its variables
const MachineCode *module_machine_code(struct Binary *binary);

// translation.c

// The number of a function's translation. One that cannot be translated stops the program.
unsigned function_kernel(Function *function, unsigned dynamic_shared_bytes);

// The same from PTX, whatever --code says, since a CPU can run only that.
unsigned function_ptx_kernel(Function *function, unsigned dynamic_shared_bytes);

// The one from PTX with no dynamic shared memory. It may move when another is made.
const Kernel *function_plain_kernel(Function *function);
