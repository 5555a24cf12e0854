#include "cli/cc/flags.h"

#include "cli/cc/unsupported.h"
#include "front/options.h"
#include "isa/text.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS_FILE_BYTES = 1 << 20 };

// One flag as it was given.
typedef struct {
    Flags *flags;
    const char *name;  // its short spelling
    const char *value; // "" for a switch
    unsigned where;
    Diagnostics *diagnostics;
} Given;

Flags *flags_new(void) {
    Flags *flags = g_new0(Flags, 1);
    for (FlagList list = 0; list < LIST_COUNT; list++)
        flags->lists[list] = strings_new();
    return flags;
}

void flags_free(Flags *flags) {
    for (FlagList list = 0; list < LIST_COUNT; list++)
        g_ptr_array_unref(flags->lists[list]);
    for (FlagSetting setting = 0; setting < SETTING_COUNT; setting++)
        g_free(flags->settings[setting]);
    g_free(flags);
}

void flags_set(Flags *flags, FlagSetting setting, const char *value) {
    g_free(flags->settings[setting]);
    flags->settings[setting] = g_strdup(value);
}

unsigned flags_capability(const Flags *flags) {
    return flags->capability ? MAX(flags->capability, OLDEST_CAPABILITY) : USUAL_CAPABILITY;
}

Strings *flags_archives(const Flags *flags) {
    const Strings *words = flags->lists[LIST_LINKER];
    Strings *archives = strings_new();
    for (unsigned l = 0; l < words->len; l++)
        for (unsigned f = 0; f < words->len; f++) {
            const char *library = strings_at(words, l), *folder = strings_at(words, f);
            if (!g_str_has_prefix(library, "-l") || !g_str_has_prefix(folder, "-L"))
                continue;
            g_autofree char *path = g_strconcat(folder + 2, "/lib", library + 2, ".a", NULL);
            if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
                strings_add(archives, path, NULL);
        }
    return archives;
}

// nvcc splits a value at each comma that is neither in double quotes nor after a backslash.
static Strings *split_items(const char *value) {
    Strings *items = strings_new();
    g_autoptr(GString) item = g_string_new(NULL);
    for (bool quoted = false;; value++) {
        quoted ^= *value == '"';
        if (!*value || (*value == ',' && !quoted)) {
            if (item->len)
                strings_add(items, item->str, NULL);
            if (!*value)
                return items;
            g_string_truncate(item, 0);
        } else {
            value += g_str_has_prefix(value, "\\,");
            g_string_append_c(item, *value);
        }
    }
}

// It leaves a tool's options to a shell to split again. Nothing is expanded here.
static Strings *split_words(const char *value) {
    Strings *words = strings_new();
    g_autoptr(Strings) items = split_items(value);
    for (unsigned i = 0; i < items->len; i++) {
        g_auto(GStrv) split = NULL;
        if (!g_shell_parse_argv(strings_at(items, i), NULL, &split, NULL))
            strings_add(words, strings_at(items, i), NULL);
        for (char **word = split; word && *word; word++)
            strings_add(words, *word, NULL);
    }
    return words;
}

static void ignore(const Given *given) {
    (void)given;
}

static void set(const Given *given) {
    flags_set(given->flags, given->where, given->value);
}

static bool is_true(const Given *given) {
    bool truth = strcmp(given->value, "true") == 0 || strcmp(given->value, "1") == 0;
    if (!truth && strcmp(given->value, "false") != 0 && strcmp(given->value, "0") != 0)
        refuse_usage(given->diagnostics, "%s must be true or false, not '%s'", given->name,
                     given->value);
    return truth;
}

static void set_if_true(const Given *given) {
    flags_set(given->flags, given->where, is_true(given) ? "" : NULL);
}

static void set_goal(const Given *given) {
    given->flags->goal = given->where;
}

static void set_relocatable_object(const Given *given) {
    given->flags->goal = GOAL_OBJECT;
    flags_set(given->flags, SETTING_RELOCATABLE, "");
}

static void set_rules_goal(const Given *given) {
    given->flags->goal = GOAL_RULES;
    set(given);
}

static void refuse_driver_input(const Given *given) {
    diagnostics_add(given->diagnostics, DIAG_UNSUPPORTED, NULL, NOWHERE,
                    "%s makes a file for the CUDA driver API, which gpusim does not support",
                    given->name);
}

static void add_items(const Given *given) {
    g_ptr_array_extend_and_steal(given->flags->lists[given->where], split_items(given->value));
}

static void add_words(const Given *given) {
    g_ptr_array_extend_and_steal(given->flags->lists[given->where], split_words(given->value));
}

static void add_folders(const Given *given) {
    if (g_file_test(given->value, G_FILE_TEST_IS_DIR))
        strings_add(given->flags->lists[given->where], given->value, NULL);
    else
        add_items(given);
}

static void add_linker_words(const Given *given) {
    g_autoptr(Strings) words = split_words(given->value);
    strings_add_each(given->flags->lists[LIST_LINKER], "-Xlinker", words);
}

static void add_libraries(const Given *given) {
    g_autoptr(Strings) names = split_items(given->value);
    for (unsigned i = 0; i < names->len; i++)
        if (library_is_wanted(strings_at(names, i), given->diagnostics))
            strings_printf(given->flags->lists[LIST_LINKER], "-l%s", strings_at(names, i));
}

static void pass_joined(const Given *given) {
    strings_printf(given->flags->lists[given->where], "%s%s", given->name, given->value);
}

static void pass_to_nvcc(const Given *given) {
    g_autoptr(Strings) words = split_words(given->value);
    for (unsigned i = 0; i < words->len; i++)
        strings_printf(given->flags->lists[LIST_NVCC], "%s=%s", given->name, strings_at(words, i));
    if (!words->len)
        strings_add(given->flags->lists[LIST_NVCC], given->name, NULL);
}

static void pass_to_nvcc_and(const Given *given) {
    pass_to_nvcc(given);
    pass_joined(given);
}

static void choose_default_stream(const Given *given) {
    if (strcmp(given->value, "per-thread") == 0)
        strings_add(given->flags->lists[LIST_DEFINES], "CUDA_API_PER_THREAD_DEFAULT_STREAM=1",
                    NULL);
}

static void choose_arithmetic(const Given *given) {
    Strings *clang = given->flags->lists[LIST_CLANG];
    bool on = is_true(given);
    pass_to_nvcc(given);
    if (strcmp(given->name, "-ftz") == 0)
        strings_printf(clang, "-f%sgpu-flush-denormals-to-zero", on ? "" : "no-");
    else if (strcmp(given->name, "-fmad") == 0)
        strings_add(clang, "-mllvm", on ? "-nvptx-fma-level=1" : "-nvptx-fma-level=0", NULL);
}

// Of several, the newest that the usual card could run is taken, as that card would take it.
static void note_capability(const Given *given) {
    g_autoptr(GRegex) pattern = g_regex_new("(?:sm|compute)_(\\d{2,3})", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, given->value, 0, &match)) {
        if (!g_strv_contains((const char *[]){"native", "all", "all-major", NULL}, given->value))
            refuse_usage(given->diagnostics, "%s needs an architecture such as sm_90, not '%s'",
                         given->name, given->value);
        return;
    }
    g_autofree char *digits = g_match_info_fetch(match, 1);
    unsigned named = (unsigned)strtoul(digits, NULL, 10), known = given->flags->capability;
    given->flags->capability =
        known && MAX(named, known) > USUAL_CAPABILITY ? MIN(named, known) : MAX(named, known);
}

static void read_options_file(const Given *given) {
    g_autofree char *text = text_read(given->value, MAX_OPTIONS_FILE_BYTES, given->diagnostics);
    g_auto(GStrv) argv = NULL;
    if (!text || !*g_strstrip(text))
        return;
    if (!g_shell_parse_argv(text, NULL, &argv, NULL))
        refuse_usage(given->diagnostics, "%s has a quote that is never closed", given->value);
    else if (strstr(text, "-optf") || strstr(text, "--options-file"))
        refuse_usage(given->diagnostics, "%s must not name another file of options", given->value);
    else
        flags_read(given->flags, argv, given->diagnostics);
}

typedef struct {
    const char *spellings[2];
    enum { SWITCH, VALUE } kind;
    unsigned where;
    void (*read)(const Given *given);
} Flag;

#define FLAG(brief, full, kind, read, where) {{brief, full}, kind, where, read},
static const Flag table[] = {
#include "cli/cc/flags.def"
};

// `value` becomes what follows "=", or a one-letter name, as in -O3; or else NULL.
static const Flag *find_flag(const char *argument, const char **value) {
    size_t length = strcspn(argument, "=");
    const Flag *joined = NULL;
    for (const Flag *flag = table; flag < table + G_N_ELEMENTS(table); flag++) {
        for (unsigned i = 0; i < 2; i++)
            if (strlen(flag->spellings[i]) == length &&
                strncmp(flag->spellings[i], argument, length) == 0) {
                *value = argument[length] ? argument + length + 1 : NULL;
                return flag;
            }
        if (flag->kind == VALUE && !flag->spellings[0][2] && flag->spellings[0][1] == argument[1])
            joined = flag;
    }
    *value = argument + 2;
    return joined;
}

// Makefiles often give nvcc's command the host compiler's own flags, such as -Wall and -fopenmp.
static void read_unknown(Flags *flags, const char *argument, Diagnostics *diagnostics) {
    if (g_regex_match_simple("^-([Wfgm].|pthread$|pedantic|rdynamic$)", argument, 0, 0)) {
        bool links = g_str_has_prefix(argument, "-Wl,") || strcmp(argument, "-rdynamic") == 0;
        strings_add(flags->lists[links ? LIST_LINKER : LIST_HOST], argument, NULL);
        return;
    }
    g_autofree char *name = g_strndup(argument, strcspn(argument, "="));
    Suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        suggestion_offer(&suggestion, table[i].spellings[g_str_has_prefix(name, "--")]);
    g_autofree char *hint = suggestion_text(&suggestion);
    refuse_usage(diagnostics, "there is no compiler flag '%s'%s", argument,
                 *hint ? hint : "; see 'gpusim cc --help'");
}

bool flags_read(Flags *flags, char *const *argv, Diagnostics *diagnostics) {
    unsigned earlier = diagnostics->len;
    for (; *argv && diagnostics->len == earlier; argv++) {
        const char *value = NULL;
        const Flag *flag = **argv == '-' && (*argv)[1] ? find_flag(*argv, &value) : NULL;
        if (**argv != '-')
            strings_add(flags->lists[LIST_INPUTS], *argv, NULL);
        else if (!flag)
            read_unknown(flags, *argv, diagnostics);
        else if (flag->kind == VALUE && !value && !(value = *++argv))
            return refuse_usage(diagnostics, "%s needs a value", argv[-1]);
        else
            flag->read(&(Given){flags, flag->spellings[0], flag->kind == VALUE ? value : "",
                                flag->where, diagnostics});
    }
    return diagnostics->len == earlier;
}
