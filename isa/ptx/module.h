// Reads PTX, as nvcc and clang write it, and translates its kernels into gpusim's ISA.
//
// Reading only finds where each variable and function is. A function's body is parsed when a
// kernel that needs it is translated, so what cannot be run is refused then, and by name.
#pragma once

#include "isa/program.h"

// CUDA's own figures, which PTX and machine code share.
enum { USUAL_STACK_BYTES = 1024, RESERVED_SHARED_BYTES = 1024 };

// One or more PTX texts, called units, linked together. A name means its own unit's definition if
// there is one, and else the first visible one of another unit.
typedef struct PtxModule PtxModule;

PtxModule *ptx_module_new(void);
void ptx_module_free(PtxModule *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PtxModule, ptx_module_free)

// Adds a copy of the text. Returns the unit's number, or -1 with a diagnostic that names `file`.
// Earlier units' variables and entries keep their numbers.
int ptx_module_read(PtxModule *module, const char *file, const char *text, size_t bytes,
                    Diagnostics *diagnostics);

// A __device__, __managed__ or __constant__ variable, or data of the compiler's, such as a string.
typedef struct {
    const char *name; // mangled
    int unit;
    Space space; // SPACE_GLOBAL or SPACE_CONST
    uint64_t bytes;
    unsigned alignment;
    bool managed;
} PtxVariable;

unsigned ptx_variable_count(const PtxModule *module);
const PtxVariable *ptx_variable(const PtxModule *module, unsigned variable);
int ptx_find_variable(const PtxModule *module, int unit, const char *name); // -1 if there is none

// Writes a variable's first contents over `bytes`, which must be zeros. They may hold addresses,
// so `addresses` gives every variable's, by its number. Constants have 64-bit addresses too.
bool ptx_variable_contents(const PtxModule *module, unsigned variable, const uint64_t *addresses,
                           void *bytes, Diagnostics *diagnostics);

typedef struct {
    unsigned offset, bytes; // in the parameter buffer
} PtxField;

// A __global__ function. Its shared and local bytes depend on what it calls: see its Kernel.
typedef struct {
    const char *name; // mangled
    int unit;
    const PtxField *parameters;
    unsigned parameter_count, parameter_bytes;
    unsigned max_threads; // in a block, from __launch_bounds__; else 0
    Dim3 required_block;  // from .reqntid; else zeros
} PtxEntry;

unsigned ptx_entry_count(const PtxModule *module);
const PtxEntry *ptx_entry(const PtxModule *module, unsigned entry);
int ptx_find_entry(const PtxModule *module, int unit, const char *name); // -1 if there is none

typedef struct {
    const uint64_t *addresses;     // of every variable, by its number
    unsigned stack_bytes;          // for each thread of a kernel that recurses; 0 gives CUDA's 1024
    unsigned dynamic_shared_bytes; // which Kernel.shared_bytes will include
    unsigned sms, clock_mhz;       // for %nsmid and %globaltimer
    // Gives Instruction.line for a place in the source, or 0 to pass over it, as for a header's.
    // Then the place that it was inlined at is tried. May be NULL.
    int (*number_line)(void *context, const char *file, int line);
    void *context;
    bool keeps_variables; // of code built with -G, for the debugger, at the cost of more stores
} PtxOptions;

// Fills `kernel` with an entry and all that it calls, under its mangled name. The caller owns it,
// as a Program owns its kernels. On failure `kernel` is zeros, and a diagnostic says why:
// DIAG_UNSUPPORTED names a feature that gpusim lacks.
bool ptx_translate(const PtxModule *module, unsigned entry, const PtxOptions *options,
                   Kernel *kernel, Diagnostics *diagnostics);

// What a kernel is told at its launch.
typedef struct {
    const void *parameters; // laid out as the PtxEntry says
    uint64_t start_cycle;   // what clock() reads at first, so that it rises from launch to launch
    // For a cooperative launch, the address of PTX_GRID_WORKSPACE_BYTES of zeros; else 0.
    uint64_t grid_workspace;
    // Where malloc() finds memory: zeros at first, and kept from one launch to the next.
    uint64_t heap, heap_bytes;
} PtxLaunch;

enum { PTX_GRID_WORKSPACE_BYTES = 256 };

bool ptx_needs_heap(const Kernel *kernel);

// A new array, for Launch.constants. Launch.arguments stays NULL: the kernel has no `arguments`.
uint64_t *ptx_constants(const Kernel *kernel, const PtxLaunch *launch);
