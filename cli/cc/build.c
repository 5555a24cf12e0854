#include "cli/cc/build.h"

#include "cli/cc/child.h"
#include "cli/cc/rules.h"
#include "cli/cc/unsupported.h"
#include "front/cuda/machine_code.h"
#include "front/interrupt.h"
#include "front/options.h"
#include "isa/assemble.h"
#include "isa/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

Build *build_new(const Flags *flags, Diagnostics *diagnostics) {
    g_autoptr(Toolchain) tools = toolchain_find(flags, diagnostics);
    Workspace *workspace = tools ? workspace_new(diagnostics) : NULL;
    if (!workspace)
        return NULL;
    Build *build = g_new(Build, 1);
    *build = (Build){.flags = flags,
                     .tools = g_steal_pointer(&tools),
                     .workspace = workspace,
                     .messages = g_string_new(NULL),
                     .dependencies = strings_new(),
                     .diagnostics = diagnostics};
    return build;
}

void build_free(Build *build) {
    toolchain_free(build->tools);
    workspace_free(build->workspace);
    g_string_free(build->messages, true);
    g_ptr_array_unref(build->dependencies);
    g_free(build);
}

Language build_language(const Build *build, const char *input) {
    const char *forced = build->flags->settings[SETTING_LANGUAGE], *dot = strrchr(input, '.');
    const char *name = dot ? dot + 1 : "";
    if (g_regex_match_simple("\\.(o|obj|a|so[.0-9]*)$", input, G_REGEX_RAW, 0))
        return LANGUAGE_NONE;
    name = forced ? forced : name;
    if (g_ascii_strcasecmp(name, "cu") == 0)
        return LANGUAGE_CUDA;
    if (g_strv_contains((const char *[]){"cpp", "cc", "cxx", "c++", "C", NULL}, name))
        return LANGUAGE_CXX;
    return strcmp(name, "c") == 0 ? LANGUAGE_C : LANGUAGE_NONE;
}

static void echo(const Strings *argv, GString *out) {
    g_string_append(out, "#$");
    for (unsigned i = 0; i < argv->len; i++) {
        const char *word = strings_at(argv, i);
        g_autofree char *quoted = g_shell_quote(word);
        g_string_append_printf(out, " %s", is_plain_word(word) ? word : quoted);
    }
    g_string_append_c(out, '\n');
}

bool build_try(Build *build, const Strings *argv, GString *said) {
    if (build->flags->settings[SETTING_VERBOSE])
        echo(argv, build->messages);
    g_autoptr(Strings) variables = strings_new();
    strings_printf(variables, "TMPDIR=%s", build->workspace->folder);
    const char *log = workspace_path(build->workspace, "messages");
    int status;
    if (!child_run(&(Child){.argv = argv, .variables = variables, .out = log, .err = log}, &status,
                   build->diagnostics))
        return false;
    append_file(log, said);
    return status == 0 && !interrupt_noted();
}

// The first error is repeated, with its place, for the window and for JSON.
static void diagnose_error(const char *said, const char *what, Diagnostics *diagnostics) {
    g_autoptr(GRegex) pattern =
        g_regex_new("^(.+?)[(:](\\d+)(?:\\)|:\\d+): (?:\\w+ )?error[^:\\n]*: (.+)$",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, said, 0, &match)) {
        diagnostics_add(diagnostics, DIAG_SYNTAX, NULL, NOWHERE, "could not %s", what);
        return;
    }
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    diagnostics_add(diagnostics, DIAG_SYNTAX, parts[1], (Place){(int)strtol(parts[2], NULL, 10), 0},
                    "could not compile: %s", parts[3]);
}

bool build_fail(Build *build, const GString *said, const char *what) {
    if (interrupt_noted()) {
        diagnostics_add(build->diagnostics, DIAG_INTERRUPTED, NULL, NOWHERE, "interrupted");
        return false;
    }
    g_string_append(build->messages, said->str);
    if (!diagnose_unsupported(said->str, build->diagnostics))
        diagnose_error(said->str, what, build->diagnostics);
    return false;
}

bool build_run(Build *build, const Strings *argv, const char *what) {
    g_autoptr(GString) said = g_string_new(NULL);
    if (!build_try(build, argv, said))
        return build_fail(build, said, what);
    g_string_append(build->messages, said->str);
    return true;
}

// A Makefile's -I/usr/local/cuda/include would hide gpusim's headers.
static void add_folders(const char *flag, const Strings *folders, Strings *argv) {
    for (unsigned i = 0; i < folders->len; i++) {
        g_autofree char *sign = g_build_filename(strings_at(folders, i), "crt/host_config.h", NULL);
        if (!g_file_test(sign, G_FILE_TEST_EXISTS))
            strings_add(argv, flag, strings_at(folders, i), NULL);
    }
}

void add_preprocessor_flags(const Build *build, Strings *argv) {
    Strings *const *lists = build->flags->lists;
    strings_add_each(argv, "-D", lists[LIST_DEFINES]);
    strings_add_each(argv, "-U", lists[LIST_UNDEFINES]);
    add_folders("-I", lists[LIST_INCLUDE_FOLDERS], argv);
    add_folders("-isystem", lists[LIST_SYSTEM_FOLDERS], argv);
}

Strings *build_ptxas_flags(const Build *build) {
    const Flags *flags = build->flags;
    Strings *list = strings_new();
    strings_extend(list, flags->lists[LIST_PTXAS]);
    for (unsigned i = 0; i < flags->lists[LIST_NVCC]->len; i++)
        if (g_str_has_prefix(strings_at(flags->lists[LIST_NVCC], i), "-maxrregcount"))
            strings_add(list, strings_at(flags->lists[LIST_NVCC], i), NULL);
    return list;
}

void build_note_ptxas_flags(const Build *build, GString *ptx) {
    g_autoptr(Strings) flags = build_ptxas_flags(build);
    for (unsigned i = 0; i < flags->len; i++)
        g_string_append_printf(ptx, PTXAS_FLAG_LINE "%s\n", strings_at(flags, i));
}

// Compilers answer UTF-16, which Windows editors offer as "Unicode", with pages of errors.
static bool is_readable_text(const char *source, Diagnostics *diagnostics) {
    char start[4] = "";
    FILE *file = fopen(source, "rb");
    size_t count = file ? fread(start, 1, sizeof start, file) : 0;
    const char *problem = !file || ferror(file)     ? g_strerror(errno)
                          : memchr(start, 0, count) ? "it is UTF-16 or binary; save it as UTF-8"
                                                    : NULL;
    if (file)
        fclose(file);
    if (problem)
        diagnostics_add(diagnostics, DIAG_FILE, NULL, NOWHERE, "cannot read '%s': %s", source,
                        problem);
    return !problem;
}

static size_t file_bytes(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (size_t)status.st_size : 0;
}

const char *build_compile(Build *build, const char *source, Goal goal) {
    Workspace *workspace = build->workspace;
    g_autofree char *name = g_path_get_basename(source); // for the linker's messages
    g_autofree char *object = g_strconcat(is_plain_word(name) ? name : "unit", ".o", NULL);
    Unit unit = {
        .source = source,
        .language = build_language(build, source),
        .goal = goal,
        .output = workspace_path(workspace, object),
        .rules = {workspace_path(workspace, "host.d"), workspace_path(workspace, "device.d")}};
    if (!is_readable_text(source, build->diagnostics) ||
        !text_within_limit(source, file_bytes(source), MAX_SOURCE_BYTES, build->diagnostics))
        return NULL;
    if (unit.language == LANGUAGE_NONE || (goal == GOAL_PTX && unit.language != LANGUAGE_CUDA)) {
        refuse_usage(build->diagnostics, "cannot compile '%s', since it is not a .cu%s file",
                     source, goal == GOAL_PTX ? "" : ", .c or .cpp");
        return NULL;
    }
    if (!(build->tools->is_nvcc ? nvcc_compile : clang_compile)(build, &unit))
        return NULL;
    strings_add(build->dependencies, source, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(unit.rules); i++)
        rules_read(unit.rules[i], workspace->folder, build->dependencies);
    return unit.output;
}
