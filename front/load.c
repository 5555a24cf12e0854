#include "front/load.h"

#include "isa/graded.h"
#include "isa/text.h"
#include "sim/bundle.h"
#include "sim/ini.h"
#include "sim/machine_keys.h"

#include <string.h>

enum { MAX_THREADS = 1024 };
#define MOST_INSTRUCTIONS UINT64_C(1000000000000000000)

static void define_clear(void *define) {
    g_free((char *)((Define *)define)->name);
}

// A later -D replaces an earlier one of the same name.
static bool add_define(GArray *defines, const char *text, Diagnostics *diagnostics) {
    g_auto(GStrv) pair = option_pair(OPTION_DEFINE, text, diagnostics);
    Define define = {0};
    if (!pair)
        return false;
    if (!assemble_number(pair[1], &define.value))
        return refuse_usage(diagnostics, "-D %s needs one number, such as 1024, not '%s'", pair[0],
                            pair[1]);
    for (unsigned i = defines->len; i-- > 0;)
        if (strcmp(g_array_index(defines, Define, i).name, pair[0]) == 0)
            g_array_remove_index(defines, i);
    define.name = g_strdup(pair[0]);
    g_array_append_val(defines, define);
    return true;
}

GArray *load_defines(const Options *options, Diagnostics *diagnostics) {
    g_autoptr(GArray) defines = g_array_new(false, false, sizeof(Define));
    g_array_set_clear_func(defines, define_clear);
    for (char **text = options->values[OPTION_DEFINE]; text && *text; text++)
        if (!add_define(defines, *text, diagnostics))
            return NULL;
    return g_steal_pointer(&defines);
}

typedef Program *Assemble(const char *file, const char *text, const Define *defines,
                          unsigned define_count, Diagnostics *diagnostics);

static Assemble *assembler_of(const LoadedProgram *loaded) {
    return loaded->is_specification ? assemble_specification : assemble;
}

bool load_again(LoadedProgram *loaded, const GArray *defines, Diagnostics *diagnostics) {
    g_autoptr(Program) old = loaded->program;
    g_autofree char *text = g_strjoinv("\n", old->lines);
    loaded->program = assembler_of(loaded)(old->file, text, (const Define *)defines->data,
                                           defines->len, diagnostics);
    return loaded->program != NULL;
}

bool names_something(Option option, const char *name, const LoadedProgram *loaded, unsigned count,
                     Diagnostics *diagnostics) {
    bool of_param = option == OPTION_DEFINE;
    Suggestion suggestion = {.wrong = name};
    g_autoptr(GString) known = g_string_new(NULL);
    for (unsigned i = 0; i < count; i++) {
        const Program *program = loaded[i].program;
        if ((of_param ? program_find_param : program_find_array)(program, name) >= 0)
            return true;
        unsigned names = of_param ? program->param_count : program->array_count;
        g_string_append_printf(known, "; %s has %s", program->file, names ? "" : "none");
        for (unsigned n = 0; n < names; n++) {
            const char *other = of_param ? program->params[n].name : program->arrays[n].name;
            suggestion_offer(&suggestion, other);
            g_string_append_printf(known, "%s%s", n ? ", " : "", other);
        }
    }
    g_autofree char *hint = suggestion_text(&suggestion);
    return refuse_usage(diagnostics, "%s %s names no %s%s%s",
                        of_param ? "-D" : option_spelling(option), name,
                        of_param ? ".param" : "array", known->str, hint);
}

bool load_programs(const char *const *names, unsigned count, const Options *options,
                   LoadedProgram *loaded, Diagnostics *diagnostics) {
    g_autoptr(GArray) defines = load_defines(options, diagnostics);
    if (!defines)
        return false;
    for (unsigned i = 0; i < count; i++) {
        g_autoptr(Source) source = source_open(BUNDLE_PROGRAMS, names[i], NULL, diagnostics);
        if (!source)
            return false;
        loaded[i].bundled = source->bundled;
        loaded[i].program = assembler_of(&loaded[i])(
            source->path, source->text, (const Define *)defines->data, defines->len, diagnostics);
        if (!loaded[i].program)
            return false;
    }
    for (unsigned i = 0; i < defines->len; i++)
        if (!names_something(OPTION_DEFINE, g_array_index(defines, Define, i).name, loaded, count,
                             diagnostics))
            return false;
    return true;
}

// What follows "cpu." or "gpu.", or NULL if the setting is not for that kind of machine.
static const char *after_prefix(Arch arch, const char *setting) {
    size_t length = strlen(arch_name(arch));
    bool matches =
        g_ascii_strncasecmp(setting, arch_name(arch), length) == 0 && setting[length] == '.';
    return matches ? setting + length + 1 : NULL;
}

static bool refuse_prefix(const char *name, Diagnostics *diagnostics) {
    const char *dot = strchr(name, '.');
    Suggestion suggestion = {.wrong = dot ? dot + 1 : name};
    for (unsigned i = 0; i < machine_key_count; i++)
        suggestion_offer(&suggestion, machine_keys[i].name);
    const char *key = suggestion.best ? suggestion.best : "sms";
    return refuse_usage(diagnostics, "--set %s must begin with 'cpu.' or 'gpu.'%s '%s.%s'%s", name,
                        suggestion.best ? "; did you mean" : ", as in",
                        machine_key_find(ARCH_GPU, key) ? "gpu" : "cpu", key,
                        suggestion.best ? "?" : "");
}

static bool apply_setting(Machine *machine, const char *setting, Diagnostics *diagnostics) {
    g_auto(GStrv) pair = option_pair(OPTION_SET, setting, diagnostics);
    if (!pair)
        return false;
    if (!after_prefix(ARCH_CPU, setting) && !after_prefix(ARCH_GPU, setting))
        return refuse_prefix(pair[0], diagnostics);
    const char *key = after_prefix(machine->arch, pair[0]);
    return !key || machine_set(machine, key, pair[1], diagnostics);
}

bool apply_settings(Machine *machine, const Options *options, Diagnostics *diagnostics) {
    for (char **setting = options->values[OPTION_SET]; setting && *setting; setting++)
        if (!apply_setting(machine, *setting, diagnostics))
            return false;
    return machine_validate(machine, diagnostics);
}

const char *first_setting(Arch arch, const Options *options) {
    for (char **setting = options->values[OPTION_SET]; setting && *setting; setting++)
        if (after_prefix(arch, *setting))
            return *setting;
    return NULL;
}

bool load_machine(Arch arch, const Options *options, Machine *machine, Diagnostics *diagnostics) {
    const char *name = arch == ARCH_CPU ? option_text(options, OPTION_CPU, DEFAULT_CPU)
                                        : option_text(options, OPTION_GPU, DEFAULT_GPU);
    return machine_load(name, arch, machine, diagnostics) &&
           apply_settings(machine, options, diagnostics);
}

bool run_options_read(const Options *options, RunOptions *run_options, Diagnostics *diagnostics) {
    uint64_t threads = 0;
    if (!option_number(options, OPTION_THREADS, 1, MAX_THREADS, &threads, diagnostics))
        return false;
    *run_options = (RunOptions){.threads = threads, .check = options->given & TAKES(CHECK)};
    const char *timing = option_text(options, OPTION_TIMING, "auto");
    int choice = ini_choice(timing, "auto exact off");
    if (choice < 0)
        return refuse_usage(diagnostics, "--timing must be exact, auto or off, not '%s'", timing);
    run_options->timing = (Timing)choice;
    return option_number(options, OPTION_MAX_INSTRUCTIONS, 1, MOST_INSTRUCTIONS,
                         &run_options->max_instructions, diagnostics);
}

bool seed_read(const Options *options, uint64_t *seed, Diagnostics *diagnostics) {
    *seed = DEFAULT_SEED;
    return option_number(options, OPTION_SEED, 0, UINT32_MAX, seed, diagnostics);
}
