// One case of a specification: its options, machine and data.
#include "cli/grade/spec.h"
#include "cli/inputs.h"
#include "front/string_list.h"
#include "sim/bundle.h"
#include "sim/ini.h"

#include <string.h>

// A specification's files lie beside it. So none in the current folder, which may be a student's,
// can stand in for a machine.
static char *beside(Option option, const char *value, const char *folder) {
    const char *equals = strchr(value, '=');
    if (option == OPTION_IN && equals && !g_path_is_absolute(equals + 1))
        return g_strdup_printf("%.*s=%s/%s", (int)(equals - value), value, folder, equals + 1);
    if ((option != OPTION_CPU && option != OPTION_GPU) || g_str_has_prefix(value, BUNDLED_PREFIX))
        return g_strdup(value);
    char *path = source_path(BUNDLE_MACHINES, value, folder);
    return path ? path : g_strconcat(BUNDLED_PREFIX, value, NULL);
}

static void add_layer(const Options *layer, const char *folder, Strings *argv) {
    for (Option option = 0; option < OPTION_COUNT; option++)
        for (char **value = layer->values[option]; CASE_OPTIONS >> option & 1 && value && *value;
             value++) {
            g_autofree char *found = folder ? beside(option, *value, folder) : g_strdup(*value);
            strings_printf(argv, "%s=%s", option_spelling(option), found);
        }
}

static bool merge_layers(const char *file, const Options *const layers[LAYER_COUNT],
                         Options *merged, Diagnostics *diagnostics) {
    g_autofree char *folder = g_path_get_dirname(file);
    g_autoptr(Strings) argv = strings_new();
    strings_add(argv, PACKAGE, "--cpu=" BUNDLED_PREFIX DEFAULT_CPU,
                "--gpu=" BUNDLED_PREFIX DEFAULT_GPU, "--max-instructions=" GRADING_INSTRUCTIONS,
                NULL);
    OptionSet given = 0;
    for (unsigned i = 0; i < LAYER_COUNT; i++)
        given |= layers[i]->given;
    strings_add(argv, given & TAKES(CPU) && !(given & TAKES(GPU)) ? "--arch=cpu" : "--arch=gpu",
                NULL);
    for (unsigned i = 0; i < LAYER_COUNT; i++)
        add_layer(layers[i], i == LAYER_COMMAND ? NULL : folder, argv);
    g_ptr_array_add(argv, NULL);
    return options_parse(merged, (char **)argv->pdata, diagnostics);
}

static bool choose_machine(Case *one, const Options *options, Diagnostics *diagnostics) {
    const char *text = option_text(options, OPTION_ARCH, NULL);
    int choice = ini_choice(text, "cpu gpu");
    if (choice < 0)
        return refuse_usage(diagnostics,
                            "a case runs on one machine, so --arch must be cpu or gpu, not '%s'",
                            text);
    if (!run_options_read(options, &one->run_options, diagnostics) ||
        !load_machine(ARCH_GPU, options, &one->machine, diagnostics))
        return false;
    one->run_options.warp_size = one->machine.gpu.warp_size;
    one->run_options.threads = 1; // since submissions run side by side
    one->run_options.timing = TIMED_EXACT;
    one->run_options.check = true;
    return choice == 1 || load_machine(ARCH_CPU, options, &one->machine, diagnostics);
}

static bool make_job(Case *one, const char *file, const Options *options, Reply *reply) {
    LoadedProgram loaded = {.is_specification = true};
    g_autoptr(GPtrArray) given = NULL;
    uint64_t seed;
    bool ready = seed_read(options, &seed, reply->diagnostics) &&
                 load_programs(&file, 1, options, &loaded, reply->diagnostics) &&
                 inputs_load(options, &loaded, 1, &given, reply) &&
                 claims_valid(loaded.program, reply->diagnostics) &&
                 claims_all_counted(loaded.program, &one->machine, reply->diagnostics) &&
                 run_possible(loaded.program, &one->machine, reply->diagnostics);
    one->program = loaded.program;
    if (ready)
        one->job =
            job_new_given(one->program, seed, given ? given->pdata : NULL, reply->diagnostics);
    return one->job != NULL;
}

bool spec_case_prepare(Case *one, const char *file, const Options *const layers[LAYER_COUNT],
                       Reply *reply) {
    Options options;
    bool ready = merge_layers(file, layers, &options, reply->diagnostics) &&
                 choose_machine(one, &options, reply->diagnostics) &&
                 make_job(one, file, &options, reply);
    options_clear(&options);
    return ready;
}

void spec_case_free(void *data) {
    Case *one = data;
    job_free(one->job);
    program_free(one->program);
    g_free(one->name);
    g_free(one->group);
    g_free(one);
}
