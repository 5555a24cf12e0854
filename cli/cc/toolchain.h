// Finds a CUDA compiler, and gpusim's own runtime library and headers.
#pragma once

#include "cli/cc/flags.h"

#define RUNTIME_LIBRARY "libgpusim-cudart.so"

typedef struct {
    bool is_nvcc;
    char *compiler;
    char *linker;  // the host's C++ compiler
    char *ptxas;   // NULL if there is none
    char *library; // the folder of the runtime library
    char *headers; // the folder that holds include/, for clang, and nvcc/
} Toolchain;

// Heeds --compiler and -ccbin. Returns NULL after a diagnostic.
Toolchain *toolchain_find(const Flags *flags, Diagnostics *diagnostics);
void toolchain_free(Toolchain *toolchain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Toolchain, toolchain_free)

static inline const char *toolchain_name(const Toolchain *toolchain) {
    return toolchain->is_nvcc ? "nvcc" : "clang";
}
