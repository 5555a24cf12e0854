#include "front/options.h"

#include "isa/assemble.h"
#include "isa/text.h"
#include "sim/analysis/wording.h"

#include <math.h>
#include <string.h>

#define X(id, name, letter, value, help) {"--" name, letter, value, help},
static const struct {
    const char *spelling;
    char letter;
    const char *value, *help;
} table[] = {OPTIONS(X)};
#undef X

bool refuse_usage(Diagnostics *diagnostics, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostics_addv(diagnostics, DIAG_USAGE, NULL, NOWHERE, format, arguments);
    va_end(arguments);
    return false;
}

static Words short_spelling(Option option) {
    return table[option].letter ? words("-%c", table[option].letter)
                                : words("%s", table[option].spelling);
}

static bool takes_any_text(const char *argument) {
    return strcmp(argument, table[OPTION_CFLAGS].spelling) == 0 ||
           strcmp(argument, table[OPTION_ARG].spelling) == 0;
}

// Copies the arguments up to any "--", splitting a compiler's -DN=4, which GOption cannot read.
// Returns those that follow it.
static char **copy_options(char **argv, GPtrArray *copy) {
    for (; *argv; argv++) {
        if (strcmp(*argv, "--") == 0)
            return argv + 1;
        if (takes_any_text(*argv) && argv[1]) {
            g_ptr_array_add(copy, g_strdup(*argv++));
            g_ptr_array_add(copy, g_strdup(*argv));
            continue;
        }
        bool joined = g_str_has_prefix(*argv, "-D") && (*argv)[2];
        if (joined)
            g_ptr_array_add(copy, g_strdup("-D"));
        g_ptr_array_add(copy, g_strdup(*argv + (joined ? 2 : 0)));
    }
    return argv;
}

static bool take_known_options(Options *options, char ***argv, Diagnostics *diagnostics) {
    gboolean switched[OPTION_COUNT] = {0};
    GOptionEntry entries[OPTION_COUNT + 1] = {0};
    for (Option i = 0; i < OPTION_COUNT; i++)
        entries[i] =
            (GOptionEntry){.long_name = table[i].spelling + 2,
                           .short_name = table[i].letter,
                           .arg = table[i].value ? G_OPTION_ARG_FILENAME_ARRAY : G_OPTION_ARG_NONE,
                           .arg_data = table[i].value ? (void *)&options->values[i] : &switched[i]};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, false);
    g_option_context_set_ignore_unknown_options(context, true);
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse_strv(context, argv, &error))
        return refuse_usage(diagnostics, "%c%s", g_ascii_tolower(*error->message),
                            error->message + 1);
    for (Option i = 0; i < OPTION_COUNT; i++)
        options->given |= (OptionSet)(switched[i] || options->values[i]) << i;
    return true;
}

static bool refuse_unknown(const char *argument, Diagnostics *diagnostics) {
    g_autofree char *name = g_strndup(argument, strcspn(argument, "="));
    Suggestion suggestion = {.wrong = name};
    for (Option i = 0; i < OPTION_COUNT; i++)
        suggestion_offer(&suggestion, table[i].spelling);
    g_autofree char *hint = suggestion_text(&suggestion);
    return refuse_usage(diagnostics, "there is no option '%s'%s", argument,
                        *hint ? hint : "; see 'gpusim --help'");
}

void options_for_cc(Options *options, char **flags) {
    *options = (Options){.words = g_ptr_array_new_with_free_func(g_free), .arguments = flags};
    g_ptr_array_add(options->words, g_strdup("cc"));
    if (g_strv_contains((const char *const *)flags, "--help") || g_strcmp0(*flags, "-h") == 0)
        options->given = TAKES(HELP);
}

bool options_parse(Options *options, char **argv, Diagnostics *diagnostics) {
    *options = (Options){.words = g_ptr_array_new_with_free_func(g_free)};
    GPtrArray *copy = g_ptr_array_new();
    char **literal = copy_options(argv, copy);
    g_ptr_array_add(copy, NULL);
    g_auto(GStrv) arguments = (char **)g_ptr_array_free(copy, false);
    bool seems_json = g_strv_contains((const char *const *)arguments, table[OPTION_JSON].spelling);
    if (!take_known_options(options, &arguments, diagnostics)) {
        options->given = seems_json ? TAKES(JSON) : 0;
        return false;
    }
    for (char **word = arguments + 1; *word; word++) {
        if (**word == '-')
            return refuse_unknown(*word, diagnostics);
        g_ptr_array_add(options->words, g_strdup(*word));
    }
    for (; *literal && options->words->len < 2; literal++)
        g_ptr_array_add(options->words, g_strdup(*literal));
    options->arguments = *literal ? literal : NULL;
    return true;
}

void options_clear(Options *options) {
    for (Option i = 0; i < OPTION_COUNT; i++)
        g_strfreev(options->values[i]);
    g_ptr_array_unref(options->words);
}

bool options_allow(const Options *options, OptionSet taken, const char *command,
                   Diagnostics *diagnostics) {
    OptionSet extra = options->given & ~taken;
    return !extra || refuse_usage(diagnostics, "'%s' does not take %s; see 'gpusim %s --help'",
                                  command, short_spelling(__builtin_ctzll(extra)).text, command);
}

bool options_are_for(const Options *options, const char *command) {
    return options->words->len && strcmp(options->words->pdata[0], command) == 0;
}

const char *option_spelling(Option option) {
    return table[option].spelling;
}

const char *option_text(const Options *options, Option option, const char *otherwise) {
    char **values = options->values[option];
    return values ? values[g_strv_length(values) - 1] : otherwise;
}

bool option_number(const Options *options, Option option, uint64_t least, uint64_t most,
                   uint64_t *value, Diagnostics *diagnostics) {
    const char *text = option_text(options, option, NULL);
    double number;
    if (!text)
        return true;
    if (!assemble_number(text, &number) || number != floor(number) || number < (double)least ||
        number > (double)most)
        return refuse_usage(diagnostics, "%s needs a whole number from %s to %s, not '%s'",
                            table[option].spelling, words_count(least).text, words_count(most).text,
                            text);
    *value = (uint64_t)number;
    return true;
}

char **option_pair(Option option, const char *text, Diagnostics *diagnostics) {
    g_auto(GStrv) pair = g_strsplit(text, "=", 2);
    if (g_strv_length(pair) == 2 && *g_strstrip(pair[0]) && *g_strstrip(pair[1]))
        return g_steal_pointer(&pair);
    refuse_usage(diagnostics, "%s needs %s, with no spaces, not '%s'", short_spelling(option).text,
                 table[option].value, text);
    return NULL;
}

// Some commands have defaults of their own.
static const char *help_of(Option option, OptionSet shown) {
    if (option == OPTION_GPU && shown & TAKES(MEASURED))
        return "the GPU to simulate (default: the one measured)";
    if (option == OPTION_ARCH && shown & TAKES(GRADESCOPE))
        return "where to run: cpu or gpu (default: gpu)";
    if (option == OPTION_MAX_INSTRUCTIONS && shown & TAKES(GRADESCOPE))
        return "stop a case after this many (default: " GRADING_INSTRUCTIONS ")";
    return table[option].help;
}

void options_write_help(OptionSet shown, GString *out) {
    for (Option i = 0; i < OPTION_COUNT; i++) {
        Words usage = table[i].value ? words("%s %s", short_spelling(i).text, table[i].value)
                                     : words("%s", table[i].spelling);
        if (shown >> i & 1)
            g_string_append_printf(out, "  %-22s %s\n", usage.text, help_of(i, shown));
    }
}
