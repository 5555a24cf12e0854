// SASS from NVIDIA's tools: ptxas assembles PTX, and nvdisasm prints a cubin. What they give is
// cached by the contents of what they were given.
#pragma once

#include "isa/sass/module.h"

enum { SASS_CAPABILITY = 90 };

// Begins a comment in PTX that holds one more flag for ptxas.
#define PTXAS_FLAG_LINE "\n// ptxas "

// On the PATH or under $CUDA_HOME; else NULL. Free it with g_free.
char *find_nvidia_program(const char *name);

// Whether nvdisasm is installed, and ptxas too if that is asked. False after a diagnostic.
bool machine_code_has_tools(bool with_ptxas, Diagnostics *diagnostics);

typedef struct {
    SassModule *module;   // NULL if there is none...
    Diagnostics *trouble; // ...and why: DIAG_MISSING if a tool is
} MachineCode;

// Neither returns NULL.
MachineCode *machine_code_of_cubin(const void *cubin, size_t bytes);
MachineCode *machine_code_of_ptx(const char *text);
void machine_code_free(MachineCode *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MachineCode, machine_code_free)

// Fills the cache for one of those two, and reports nothing. Any thread may call it.
void machine_code_prepare(const char *bytes, size_t length, bool is_ptx);

// Replaces what ptx_translate() made of an entry with its machine code, or else leaves the kernel
// with the reason in its `fallback`.
void machine_code_take_over(const MachineCode *code, const PtxModule *ptx, unsigned entry,
                            const PtxOptions *options, Kernel *kernel);
