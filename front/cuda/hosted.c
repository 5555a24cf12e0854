#include "front/cuda/hosted.h"

#include "front/code.h"
#include "front/load.h"

char *hosted_flags(const Options *options) {
    GString *flags = g_string_new(NULL);
    for (Option i = 0; i < OPTION_COUNT; i++) {
        if (!((options->given & CUDA_OPTIONS) >> i & 1))
            continue;
        if (!options->values[i])
            g_string_append_printf(flags, " %s", option_spelling(i));
        for (char **value = options->values[i]; value && *value; value++) {
            g_autofree char *quoted = g_shell_quote(*value);
            g_string_append_printf(flags, " %s=%s", option_spelling(i), quoted);
        }
    }
    return g_string_free(flags, false);
}

bool hosted_options(Options *options, Diagnostics *diagnostics) {
    g_autofree char *line = g_strconcat("gpusim ", g_getenv(FLAGS_VARIABLE), NULL);
    g_auto(GStrv) argv = NULL;
    if (!g_shell_parse_argv(line, NULL, &argv, NULL))
        return refuse_usage(diagnostics, FLAGS_VARIABLE " has a quotation mark with no partner");
    if (!options_parse(options, argv, diagnostics))
        return false;
    OptionSet extra = options->given & ~CUDA_OPTIONS;
    const char *stray = extra                 ? option_spelling(__builtin_ctzll(extra))
                        : options->words->len ? options->words->pdata[0]
                                              : NULL;
    return !stray || refuse_usage(diagnostics, FLAGS_VARIABLE " cannot hold '%s'", stray);
}

bool cuda_load_gpu(const Options *options, Machine *machine, Diagnostics *diagnostics) {
    return machine_load(option_text(options, OPTION_GPU, DEFAULT_CUDA_GPU), ARCH_GPU, machine,
                        diagnostics) &&
           apply_settings(machine, options, diagnostics);
}

bool hosted_settings(const Options *options, Machine *machine, Code *code, RunOptions *run_options,
                     Diagnostics *diagnostics) {
    return cuda_load_gpu(options, machine, diagnostics) &&
           code_for_cuda(options, machine, code, diagnostics) &&
           run_options_read(options, run_options, diagnostics);
}

bool hosted_reply_save(const char *path, const Reply *reply) {
    json_t *diagnostics = json_array(), *notes = json_array();
    for (unsigned i = 0; i < reply->diagnostics->len; i++) {
        const Diagnostic *is = reply->diagnostics->pdata[i];
        json_array_append_new(diagnostics,
                              json_pack("[ioiioo]", is->kind, text_to_json(is->file),
                                        is->place.line, is->place.column, text_to_json(is->message),
                                        text_to_json(is->source_line)));
    }
    for (unsigned i = 0; i < reply->notes->len; i++)
        json_array_append_new(notes, text_to_json(reply->notes->pdata[i]));
    g_autoptr(json_t) saved = json_pack("[oioo O?]", diagnostics, reply->diagnostics_shown, notes,
                                        text_to_json(reply->text->str), reply->json);
    return json_dump_file(saved, path, JSON_COMPACT) == 0;
}

static void load_diagnostic(json_t *saved, Diagnostics *diagnostics) {
    int kind;
    Place place;
    const char *message;
    json_t *file, *source_line;
    if (json_unpack(saved, "[ioiiso]", &kind, &file, &place.line, &place.column, &message,
                    &source_line) == 0)
        diagnostics_add(diagnostics, kind, json_string_value(file), place, "%s", message)
            ->source_line = g_strdup(json_string_value(source_line));
}

bool hosted_reply_load(const char *path, Reply *reply) {
    g_autoptr(json_t) saved = json_load_file(path, 0, NULL);
    json_t *diagnostics, *notes, *object, *item;
    const char *text;
    int shown;
    size_t i;
    if (!saved || json_unpack(saved, "[oioso]", &diagnostics, &shown, &notes, &text, &object) != 0)
        return false;
    if (reply->diagnostics_shown == reply->diagnostics->len)
        reply->diagnostics_shown += shown;
    json_array_foreach (diagnostics, i, item)
        load_diagnostic(item, reply->diagnostics);
    json_array_foreach (notes, i, item)
        reply_note(reply, "%s", json_string_value(item));
    g_string_append(reply->text, text);
    json_array_extend(json_object_get(reply->json, "runs"), json_object_get(object, "runs"));
    return true;
}
