// Building with clang and gpusim's own headers. One pass makes the device code's PTX, and a second
// compiles the host code with that text in place of a fat binary.
#include "cli/cc/build.h"

#include <stdlib.h>
#include <string.h>

// What a version of clang can build for, newest first, and the PTX version that each needs.
typedef struct {
    unsigned capability, ptx, clang;
} Target;

static const Target targets[] = {
    {90, 78, 16}, {89, 78, 16}, {86, 71, 13}, {80, 70, 11}, {75, 70, 0}};

static Target choose_target(Build *build) {
    g_autoptr(Strings) argv = strings_new();
    g_autoptr(GString) version = g_string_new(NULL);
    strings_add(argv, build->tools->compiler, "-dumpversion", NULL);
    build_try(build, argv, version);
    const Target *target = targets;
    while (target->capability > flags_capability(build->flags) ||
           target->clang > strtoul(version->str, NULL, 10))
        target++;
    return *target;
}

static const char *choose_standard(const Build *build, Language language) {
    const char *given = build->flags->settings[SETTING_STANDARD];
    if (!given || language == LANGUAGE_C)
        return language == LANGUAGE_C ? "gnu17" : "gnu++17";
    return strcmp(given, "c++03") == 0 ? "c++11" : given; // which the headers need
}

static Strings *begin_command(const Build *build, const Unit *unit, Target target) {
    static const char *const languages[] = {
        [LANGUAGE_C] = "c", [LANGUAGE_CXX] = "c++", [LANGUAGE_CUDA] = "cuda"};
    Strings *argv = strings_new();
    g_autofree char *headers = g_build_filename(build->tools->headers, "include", NULL);
    strings_add(argv, build->tools->compiler, "-x", languages[unit->language], NULL);
    strings_printf(argv, "-std=%s", choose_standard(build, unit->language));
    // What nvcc and gcc let pass.
    strings_add(argv, "-Wno-register", "-Wno-c++11-narrowing", "-Wno-reserved-user-defined-literal",
                "-Wno-unknown-warning-option", "-Qunused-arguments", "-isystem", headers, NULL);
    if (unit->language == LANGUAGE_CUDA) {
        // The path only keeps clang away from any toolkit that is installed.
        strings_printf(argv, "--cuda-path=%s", headers);
        strings_printf(argv, "--cuda-gpu-arch=sm_%u", target.capability);
        strings_add(argv, "-nocudainc", "-nocudalib", "-Wno-unknown-cuda-version", "-include",
                    "cuda_runtime.h", NULL);
        // Else an ARM host and its kernels would disagree about char.
        strings_add(argv, "-fsigned-char", NULL);
    }
    if (unit->language == LANGUAGE_CUDA && build->flags->settings[SETTING_RELOCATABLE])
        strings_add(argv, "-D__CUDACC_RDC__", NULL);
    if (build->flags->settings[SETTING_FAST_MATH])
        strings_add(argv, "-D__USE_FAST_MATH__", NULL);
    add_preprocessor_flags(build, argv);
    strings_add_each(argv, "-include", build->flags->lists[LIST_PRE_INCLUDES]);
    strings_add(argv, unit->source, NULL);
    return argv;
}

// As nvcc does, both passes see the macros and folders that -Xcompiler gives.
static void add_host_preprocessor_flags(const Strings *host, Strings *argv) {
    for (unsigned i = 0; i < host->len; i++) {
        const char *flag = strings_at(host, i);
        if (g_regex_match_simple("^-[DUI]", flag, G_REGEX_RAW, 0))
            strings_add(argv, flag, flag[2] || i + 1 == host->len ? NULL : strings_at(host, i + 1),
                        NULL);
    }
}

// Warnings are left to the host's pass, or each would come twice.
static bool compile_device(Build *build, const Unit *unit, Target target, const char *ptx) {
    g_autoptr(Strings) argv = begin_command(build, unit, target);
    strings_add(argv, "--cuda-device-only", "-S", "-O3", "-gline-tables-only", "-w", "-o", ptx,
                "-MD", "-MF", unit->rules[1], "-Xclang", "-target-feature", "-Xclang", NULL);
    strings_printf(argv, "+ptx%u", target.ptx);
    // To round as nvcc does, fuse no product that is needed by itself too; and unroll as far.
    strings_add(argv, "-ffp-contract=off", "-mllvm", "-nvptx-fma-level=1", "-mllvm",
                "-unroll-threshold=900", NULL);
    if (build->flags->settings[SETTING_FAST_MATH])
        strings_add(argv, "-fgpu-flush-denormals-to-zero", NULL);
    strings_extend(argv, build->flags->lists[LIST_CLANG]);
    add_host_preprocessor_flags(build->flags->lists[LIST_HOST], argv);
    return build_run(build, argv, "compile");
}

static bool has(const Strings *list, const char *text) {
    return g_ptr_array_find_with_equal_func((Strings *)list, text, g_str_equal, NULL);
}

// Returns what ptxas says of each kernel, or nothing if it fails, as on another file's functions.
static GString *ask_ptxas(Build *build, const char *ptx) {
    const Flags *flags = build->flags;
    g_autoptr(Strings) argv = strings_new();
    strings_add(argv, build->tools->ptxas, "-v", ptx, "-o",
                workspace_path(build->workspace, "cubin"), NULL);
    strings_printf(argv, "-arch=sm_%u", flags_capability(flags));
    g_autoptr(Strings) given = build_ptxas_flags(build);
    strings_extend(argv, given);
    GString *said = g_string_new(NULL);
    if (!build_try(build, argv, said))
        g_string_truncate(said, 0);
    if (has(flags->lists[LIST_PTXAS], "-v") || has(flags->lists[LIST_NVCC], "-res-usage"))
        g_string_append(build->messages, said->str);
    return said;
}

// Appends comments for the runtime: the kernels' register counts, and the flags with which ptxas
// gives the same machine code again.
static void count_registers(Build *build, const char *ptx, GString *text) {
    g_autoptr(GString) said = ask_ptxas(build, ptx);
    g_autoptr(GRegex) pattern = g_regex_new("entry function '(\\S+)'.*?Used (\\d+) registers",
                                            G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, said->str, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        g_string_append_printf(text, "\n// registers %s %s\n", parts[1], parts[2]);
    }
    build_note_ptxas_flags(build, text);
    early_listings_add_ptx(build->listings, text->str);
}

// The runtime reads up to a null byte, which newer clangs do not add themselves.
static const char *write_embedded(Build *build, const char *ptx) {
    g_autoptr(GString) text = g_string_new(NULL);
    append_file(ptx, text);
    if (build->tools->ptxas)
        count_registers(build, ptx, text);
    return workspace_write_bytes(build->workspace, "embedded.ptx", text->str, text->len + 1,
                                 build->diagnostics);
}

#ifdef MACH_O
#define WEAK_SYMBOL(name)                                                                          \
    ".ifndef " name "\\n.globl " name "\\n.weak_definition " name "\\n.data\\n" name               \
    ": .byte 0\\n.text\\n.endif"
#else
#define WEAK_SYMBOL(name) ".weak " name "; " name " = 0"
#endif

// The host's linker takes from an archive only what defines a symbol that it lacks. So each name
// that device code gives to other files, or needs from them, gets a host symbol that no code uses.
static const char *write_link_symbols(Build *build, const char *ptx) {
    g_autoptr(GString) text = g_string_new(NULL), header = g_string_new(NULL);
    append_file(ptx, text);
    g_autoptr(GRegex) pattern =
        g_regex_new("^\\.(extern|visible|weak) \\.(?:func\\s+(?:\\([^)]*\\)\\s*)?|"
                    "(?:global|const)(?: \\.\\S+| \\d+)+ )"
                    "(?!(?:vprintf|__assertfail|malloc|free)\\b)(\\w+)", // not the runtime's own
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, text->str, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        if (strcmp(parts[1], "extern") == 0)
            g_string_append_printf(header, "__asm__(\".globl device.%s\");\n", parts[2]);
        else
            g_string_append_printf(header, "__asm__(\"" WEAK_SYMBOL("device.%1$s") "\");\n",
                                   parts[2]);
    }
    return workspace_write(build->workspace, "symbols.h", header->str, build->diagnostics);
}

static bool embed_device_code(Build *build, const Unit *unit, Target target, Strings *argv) {
    const char *ptx = workspace_path(build->workspace, "unit.ptx");
    if (!compile_device(build, unit, target, ptx))
        return false;
    const char *symbols = write_link_symbols(build, ptx);
    if (!symbols)
        return false;
    strings_add(argv, "-include", symbols, NULL);
    ptx = write_embedded(build, ptx);
    strings_add(argv, "-Xclang", "-fcuda-include-gpubinary", "-Xclang", ptx, NULL);
    return ptx != NULL;
}

bool clang_compile(Build *build, const Unit *unit) {
    bool is_cuda = unit->language == LANGUAGE_CUDA;
    Target target = is_cuda ? choose_target(build) : (Target){0};
    if (unit->goal == GOAL_PTX)
        return compile_device(build, unit, target, unit->output);
    g_autoptr(Strings) argv = begin_command(build, unit, target);
    if (is_cuda && unit->goal == GOAL_OBJECT && !embed_device_code(build, unit, target, argv))
        return false;
    strings_add(argv, unit->goal == GOAL_OBJECT ? "-c" : "-E", "-o", unit->output, "-MD", "-MF",
                unit->rules[0], is_cuda ? "--cuda-host-only" : NULL, NULL);
    strings_add(argv, LINE_TABLES, KEEP_CALLS, NULL);
    strings_extend(argv, build->flags->lists[LIST_HOST]);
    return build_run(build, argv, "compile");
}
