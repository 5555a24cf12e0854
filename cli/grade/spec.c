// Reads the lines of a specification that the assembler passes over: .grade, .case and .points.
// Their words are split as a shell would split them.
#include "cli/grade/spec.h"

#include "front/string_list.h"
#include "sim/bundle.h"

#include <string.h>

enum { FORMAT = 1, MAX_CASES = 1000, DEFAULT_CPU_SECONDS = 60, DEFAULT_MEMORY_MIB = 1024 };
#define MOST_OF_A_SETTING 1e6

typedef struct {
    Spec *spec;
    char **lines;
    const Options *command_line;
    Strings *grade_words; // of all .grade lines, as a command line
    Options grade;
    Reply *reply;
    int grade_line;  // the last
    int blamed_line; // for an error in the line in hand; 0 for the command line
} Reader;

// The words of a line that starts with this directive, or else NULL. Unbalanced quotes give none.
static char **words_after(const char *directive, const char *line) {
    g_autofree char *pattern =
        g_strdup_printf("^\\s*\\%s(?![\\w.])((?:\"[^\"]*\"|'[^']*'|(?!//)[^;#])*+)", directive);
    g_auto(GStrv) parts = g_regex_split_simple(pattern, line, G_REGEX_CASELESS, 0);
    if (!parts[0] || !parts[1])
        return NULL;
    g_autofree char *command = g_strconcat(directive, " ", parts[1], NULL);
    char **words;
    return g_shell_parse_argv(command, NULL, &words, NULL) ? words : g_new0(char *, 1);
}

static const char *value_of(const char *word, const char *key) {
    return g_str_has_prefix(word, key) && word[strlen(key)] == '=' ? word + strlen(key) + 1 : NULL;
}

static bool read_number(const char *what, const char *text, double least, double most,
                        double *value, Diagnostics *diagnostics) {
    return (text && assemble_number(text, value) && *value >= least && *value <= most) ||
           refuse_usage(diagnostics, "%s needs a number from %.15g to %.15g, not '%s'", what, least,
                        most, text ? text : "");
}

static bool read_setting(Spec *spec, const char *word, Diagnostics *diagnostics) {
    const char *value;
    if ((value = value_of(word, "bug_credit")))
        return read_number("bug_credit=", value, 0, 1, &spec->bug_credit, diagnostics);
    if ((value = value_of(word, "seconds")))
        return read_number("seconds=", value, 1, MOST_OF_A_SETTING, &spec->cpu_seconds,
                           diagnostics);
    if ((value = value_of(word, "memory_mib")))
        return read_number("memory_mib=", value, 256, MOST_OF_A_SETTING, &spec->memory_mib,
                           diagnostics);
    if ((value = value_of(word, "format")))
        return g_ascii_strtod(value, NULL) == FORMAT ||
               refuse_usage(diagnostics, "this gpusim reads format %d; format %s needs a later one",
                            FORMAT, value);
    if (strcmp(word, "launches=fixed") == 0)
        return spec->keep_launches = true;
    return refuse_usage(diagnostics,
                        "'%s' is no setting; .grade takes options, launches=fixed, bug_credit=, "
                        "seconds=, memory_mib= and format=",
                        word);
}

static bool parse_options(Options *options, char **words, OptionSet taken,
                          Diagnostics *diagnostics) {
    if (!options_parse(options, words, diagnostics))
        return false;
    OptionSet extra = options->given & ~taken;
    return !extra || refuse_usage(diagnostics, "%s does not take %s", words[0],
                                  option_spelling(__builtin_ctzll(extra)));
}

static bool read_grade(Reader *reader, char **words, int line) {
    reader->grade_line = line;
    Diagnostics *diagnostics = reader->reply->diagnostics;
    for (char **word = words + 1; *word; word++)
        g_ptr_array_insert(reader->grade_words, (int)reader->grade_words->len - 1, g_strdup(*word));
    options_clear(&reader->grade);
    bool read = parse_options(&reader->grade, (char **)reader->grade_words->pdata,
                              CASE_OPTIONS | TAKES(COMPILER), diagnostics);
    for (unsigned i = 0; read && i < reader->grade.words->len; i++)
        read = read_setting(reader->spec, reader->grade.words->pdata[i], diagnostics);
    return read;
}

// What is not an option: N=4, which is short for -D N=4; `hidden`; or the case's name.
static bool read_case_words(Case *one, Options *options, Diagnostics *diagnostics) {
    g_autoptr(GStrvBuilder) defines = g_strv_builder_new();
    for (char **define = options->values[OPTION_DEFINE]; define && *define; define++)
        g_strv_builder_add(defines, *define);
    for (unsigned i = 0; i < options->words->len; i++) {
        const char *word = options->words->pdata[i];
        if (strchr(word, '='))
            g_strv_builder_add(defines, word);
        else if (strcmp(word, "hidden") == 0)
            one->hidden = true;
        else if (!one->group)
            one->group = g_strdup(word);
        else
            return refuse_usage(diagnostics,
                                "this case is already called '%s', so what is '%s'? Write sizes "
                                "with no spaces, as in N=1000",
                                one->group, word);
    }
    g_strfreev(options->values[OPTION_DEFINE]);
    options->values[OPTION_DEFINE] = g_strv_builder_end(defines);
    return true;
}

static char *case_name(char **words) {
    GString *name = g_string_new(NULL);
    for (char **word = words + 1; *word; word++)
        if (strcmp(*word, "hidden") != 0)
            g_string_append_printf(name, "%s%s", name->len ? " " : "", *word);
    if (!name->len)
        g_string_append(name, "default");
    return g_string_free(name, false);
}

// Whether a case with no options of its own fails as the last one did.
static bool fails_alike(const Reader *reader, bool with_command_line) {
    const Options none = {0};
    const Options *layers[] = {&reader->grade, with_command_line ? reader->command_line : &none,
                               &none};
    Case *trial = g_new0(Case, 1);
    Reply reply = reply_new();
    bool alike = !spec_case_prepare(trial, reader->spec->file, layers, &reply) &&
                 g_str_equal(((Diagnostic *)reply.diagnostics->pdata[0])->message,
                             ((Diagnostic *)reader->reply->diagnostics->pdata[0])->message);
    reply_clear(&reply);
    spec_case_free(trial);
    return alike;
}

static bool read_case(Reader *reader, char **words, int line) {
    Diagnostics *diagnostics = reader->reply->diagnostics;
    if (reader->spec->cases->len == MAX_CASES)
        return !diagnostics_add(diagnostics, DIAG_LIMIT, NULL, NOWHERE,
                                "a specification may have at most %d cases", MAX_CASES);
    Case *one = g_memdup2(&(Case){.name = case_name(words), .line = line}, sizeof(Case));
    g_ptr_array_add(reader->spec->cases, one);
    Options options;
    const Options *layers[] = {&reader->grade, reader->command_line, &options};
    bool ready = parse_options(&options, words, CASE_OPTIONS, diagnostics) &&
                 read_case_words(one, &options, diagnostics) &&
                 spec_case_prepare(one, reader->spec->file, layers, reader->reply);
    options_clear(&options);
    if (!ready && fails_alike(reader, true))
        reader->blamed_line = fails_alike(reader, false) ? reader->grade_line : 0;
    return ready;
}

static bool has_group(const Spec *spec, const char *group) {
    for (unsigned i = 0; i < spec->cases->len; i++)
        if (g_strcmp0(((Case *)spec->cases->pdata[i])->group, group) == 0)
            return true;
    return false;
}

static bool read_points(Reader *reader, char **words, int line) {
    Spec *spec = reader->spec;
    Diagnostics *diagnostics = reader->reply->diagnostics;
    if (spec->checks->len)
        ((Check *)spec->checks->pdata[spec->checks->len - 1])->last_line = line - 1;
    Check *check = spec_add_check(spec, line, INT_MAX);
    if (!read_number(".points", words[1], 0, MOST_OF_A_SETTING, &check->points, diagnostics))
        return false;
    for (char **word = words + 2; *word; word++)
        if (value_of(*word, "only") && !check->only)
            check->only = g_strsplit(value_of(*word, "only"), ",", -1);
        else if (!check->name)
            check->name = g_strdup(*word);
        else
            return refuse_usage(diagnostics, "put a name of several words in straight quotes, as "
                                             "in: .points 5 \"The sum is right\"");
    for (char **group = check->only; group && *group; group++)
        if (!has_group(spec, *group))
            return refuse_usage(diagnostics, "no .case is called '%s'", *group);
    return true;
}

// Options and machines report no place of their own.
static bool blame(const Reader *reader, int line) {
    const Diagnostics *diagnostics = reader->reply->diagnostics;
    for (unsigned i = 0; line && i < diagnostics->len; i++) {
        Diagnostic *diagnostic = diagnostics->pdata[i];
        if (diagnostic->file)
            continue;
        diagnostic->file = g_strdup(reader->spec->file);
        diagnostic->place.line = line;
        diagnostic->source_line = g_strdup(reader->lines[line - 1]);
    }
    return false;
}

static bool read_each(Reader *reader, const char *directive,
                      bool (*read)(Reader *reader, char **words, int line)) {
    for (int line = 1; reader->lines[line - 1]; line++) {
        const char *text = reader->lines[line - 1];
        reader->blamed_line = line;
        g_auto(GStrv) words = strchr(text, '.') ? words_after(directive, text) : NULL;
        if (words && !(*words ? read(reader, words, line)
                              : refuse_usage(reader->reply->diagnostics, "a quote is not closed")))
            return blame(reader, reader->blamed_line);
    }
    return true;
}

static bool settle_checks(Reader *reader) {
    Spec *spec = reader->spec;
    Diagnostics *diagnostics = reader->reply->diagnostics;
    spec_complete_checks(spec);
    for (unsigned c = 0; c < spec->checks->len; c++) {
        const Check *check = spec->checks->pdata[c];
        if (!check->case_count) {
            refuse_usage(diagnostics, "nothing can earn these points; put the .expect or .require "
                                      "below them");
            return blame(reader, check->first_line);
        }
    }
    return spec->checks->len ||
           !diagnostics_add(diagnostics, DIAG_USAGE, spec->file, NOWHERE,
                            "a specification needs an .expect or a .require to grade by");
}

static bool read_all(Reader *reader) {
    char *plain[] = {".case", NULL};
    return read_each(reader, ".grade", read_grade) && read_each(reader, ".case", read_case) &&
           (reader->spec->cases->len || read_case(reader, plain, 0)) &&
           read_each(reader, ".points", read_points) && settle_checks(reader);
}

Spec *spec_load(const char *file, const Options *options, Reply *reply) {
    if (is_cuda_source(file)) {
        refuse_usage(reply->diagnostics, "the specification comes first, and is a .s file");
        return NULL;
    }
    g_autoptr(Source) source = source_open(BUNDLE_PROGRAMS, file, NULL, reply->diagnostics);
    if (!source)
        return NULL;
    g_autoptr(Spec) spec = g_new(Spec, 1);
    *spec = (Spec){.file = g_strconcat(source->bundled ? BUNDLED_PREFIX : "", source->path, NULL),
                   .cases = g_ptr_array_new_with_free_func(spec_case_free),
                   .checks = g_ptr_array_new_with_free_func(check_free),
                   .cpu_seconds = DEFAULT_CPU_SECONDS,
                   .memory_mib = DEFAULT_MEMORY_MIB};
    g_auto(GStrv) lines = g_strsplit(source->text, "\n", -1);
    g_autoptr(Strings) words = strings_new();
    strings_add(words, ".grade", NULL);
    g_ptr_array_add(words, NULL);
    Reader reader = {spec, lines, options, words, {.words = g_ptr_array_new()}, .reply = reply};
    bool read = read_all(&reader);
    spec->compiler = g_strdup(
        option_text(options, OPTION_COMPILER, option_text(&reader.grade, OPTION_COMPILER, NULL)));
    options_clear(&reader.grade);
    return read ? g_steal_pointer(&spec) : NULL;
}

void spec_free(Spec *spec) {
    g_ptr_array_unref(spec->cases);
    g_ptr_array_unref(spec->checks);
    g_free(spec->file);
    g_free(spec->compiler);
    g_free(spec);
}
