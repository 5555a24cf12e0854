#include "cli/cc/toolchain.h"

#include "front/cuda/machine_code.h"
#include "front/options.h"
#include "front/self.h"

#include <stdlib.h>
#include <string.h>

enum { OLDEST_CLANG = 14, NEWEST_CLANG = 30 };

// In folders.c, which the Makefile generates.
extern const char installed_program_folder[], installed_library_folder[];

void toolchain_free(Toolchain *toolchain) {
    g_free(toolchain->compiler);
    g_free(toolchain->linker);
    g_free(toolchain->ptxas);
    g_free(toolchain->library);
    g_free(toolchain->headers);
    g_free(toolchain);
}

#ifdef MACH_O
#define INSTALL_CLANG "Homebrew: brew install llvm"

// Apple's own clang cannot compile CUDA, and Homebrew keeps the one that can off the PATH.
static char *find_clang(void) {
    char *found = g_find_program_in_path("clang++");
    if (found && strcmp(found, "/usr/bin/clang++") != 0)
        return found;
    g_free(found);
    found = g_find_program_in_path("/opt/homebrew/opt/llvm/bin/clang++");
    return found ? found : g_find_program_in_path("/usr/local/opt/llvm/bin/clang++");
}
#else
#define INSTALL_CLANG "Debian: sudo apt install clang"

// Debian's clang-N packages have only the numbered name.
static char *find_clang(void) {
    char *found = g_find_program_in_path("clang++");
    for (int version = NEWEST_CLANG; !found && version >= OLDEST_CLANG; version--) {
        g_autofree char *name = g_strdup_printf("clang++-%d", version);
        found = g_find_program_in_path(name);
    }
    return found;
}
#endif

// -ccbin names a compiler, or its folder.
static char *find_host_compiler(const char *given) {
    g_autofree char *name = !given ? g_strdup("g++")
                            : g_file_test(given, G_FILE_TEST_IS_DIR)
                                ? g_strconcat(given, "/g++", NULL)
                                : g_strdup(given);
    return g_find_program_in_path(name);
}

static bool lack(Diagnostics *diagnostics, const char *message) {
    diagnostics_add(diagnostics, DIAG_MISSING, NULL, NOWHERE, "%s", message);
    return false;
}

static bool find_compiler(Toolchain *toolchain, const Flags *flags, Diagnostics *diagnostics) {
    const char *wanted = flags->settings[SETTING_COMPILER];
    bool only_nvcc = !g_strcmp0(wanted, "nvcc"), only_clang = !g_strcmp0(wanted, "clang");
    if (wanted && !only_nvcc && !only_clang)
        return refuse_usage(diagnostics, "--compiler must be nvcc or clang, not '%s'", wanted);
    toolchain->compiler = only_clang ? NULL : find_nvidia_program("nvcc");
    toolchain->is_nvcc = toolchain->compiler != NULL;
    if (toolchain->is_nvcc) {
        toolchain->linker = find_host_compiler(flags->settings[SETTING_HOST_COMPILER]);
        return toolchain->linker ||
               lack(diagnostics, flags->settings[SETTING_HOST_COMPILER]
                                     ? "the compiler that -ccbin names is not installed"
                                     : "nvcc needs g++; install it (Debian: sudo apt install g++)");
    }
    if (only_nvcc)
        return lack(diagnostics, "there is no nvcc on the PATH or under $CUDA_HOME; install "
                                 "NVIDIA's CUDA Toolkit, or use --compiler clang");
    toolchain->compiler = find_clang();
    toolchain->linker = g_strdup(toolchain->compiler);
    toolchain->ptxas = find_nvidia_program("ptxas");
    return toolchain->compiler ||
           lack(diagnostics, only_clang
                                 ? "there is no clang++ on the PATH; install it (" INSTALL_CLANG ")"
                                 : "a CUDA program needs a compiler; install clang (" INSTALL_CLANG
                                   "), or NVIDIA's nvcc");
}

static bool holds_runtime(const char *folder) {
    g_autofree char *library = g_build_filename(folder, RUNTIME_LIBRARY, NULL);
    return g_file_test(library, G_FILE_TEST_EXISTS);
}

// Where the library would be if the installed tree had been moved as a whole, with gpusim to
// `here`.
static char *follow_move(const char *here) {
    g_auto(GStrv) from = g_strsplit(installed_program_folder, "/", -1);
    g_auto(GStrv) to = g_strsplit(installed_library_folder, "/", -1);
    unsigned shared = 0;
    while (from[shared] && g_strcmp0(from[shared], to[shared]) == 0)
        shared++;
    g_autoptr(GString) way = g_string_new(".");
    for (char **name = from + shared; *name; name++)
        g_string_append(way, "/..");
    for (char **name = to + shared; *name; name++)
        g_string_append_printf(way, "/%s", *name);
    return g_canonicalize_filename(way->str, here);
}

// In the build folder, it is beside gpusim.
static bool find_runtime(Toolchain *toolchain, Diagnostics *diagnostics) {
    g_autofree char *self = realpath(self_path(), NULL);
    g_autofree char *beside = g_path_get_dirname(self ? self : "/"), *moved = follow_move(beside);
    const char *folders[] = {beside, moved, installed_library_folder};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        if (holds_runtime(folders[i])) {
            toolchain->library = g_strdup(folders[i]);
            g_autofree char *headers = g_build_filename(folders[i], "headers", NULL);
            char *real = realpath(headers, NULL); // as compilers will list them
            toolchain->headers = real ? real : g_steal_pointer(&headers);
            return true;
        }
    diagnostics_add(diagnostics, DIAG_MISSING, NULL, NOWHERE,
                    RUNTIME_LIBRARY " is neither in %s nor in %s; run 'make', or 'make "
                                    "install', again",
                    beside, installed_library_folder);
    return false;
}

Toolchain *toolchain_find(const Flags *flags, Diagnostics *diagnostics) {
    g_autoptr(Toolchain) toolchain = g_new0(Toolchain, 1);
    return find_compiler(toolchain, flags, diagnostics) && find_runtime(toolchain, diagnostics)
               ? g_steal_pointer(&toolchain)
               : NULL;
}
