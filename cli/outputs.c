#include "cli/outputs.h"

#include "front/interrupt.h"
#include "front/stream.h"
#include "sim/data/data.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool find_format(const char *path, DataFormat *format) {
    static const char *const endings[] = {[FORMAT_CSV] = ".csv",
                                          [FORMAT_TSV] = ".tsv",
                                          [FORMAT_TXT] = ".txt",
                                          [FORMAT_NPY] = ".npy",
                                          [FORMAT_PNG] = ".png"};
    const char *dot = strrchr(path, '.');
    *format = FORMAT_CSV;
    for (size_t i = 0; dot && i < G_N_ELEMENTS(endings); i++)
        if (g_ascii_strcasecmp(dot, endings[i]) == 0) {
            *format = (DataFormat)i;
            return true;
        }
    return is_written_in_place(path);
}

static bool refuse_write(const char *path, const char *reason, Diagnostics *diagnostics) {
    diagnostics_add(diagnostics, DIAG_FILE, path, NOWHERE, "cannot write this file: %s", reason);
    return false;
}

static bool is_writable(const char *path, Diagnostics *diagnostics) {
    if (is_standard_output(path))
        return true;
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return refuse_write(path, g_strerror(EISDIR), diagnostics);
    if (access(path, W_OK) != 0 && (errno != ENOENT || is_written_in_place(path)))
        return refuse_write(path, g_strerror(errno), diagnostics);
    g_autofree char *target = follow_links(path);
    g_autofree char *folder = g_path_get_dirname(target);
    if (is_written_in_place(path) || access(folder, W_OK | X_OK) == 0)
        return true;
    g_autofree char *reason = g_strdup_printf("%s: %s", folder, g_strerror(errno));
    return refuse_write(path, reason, diagnostics);
}

// Of two runs, the later one that has the array is written: the GPU's, or that of --vs.
static unsigned writing_run(const Experiment *experiment, const char *name, const Array **array) {
    for (unsigned run = experiment->run_count; run-- > 0;) {
        const Program *program = experiment->programs[experiment->runs[run].program].program;
        int index = program_find_array(program, name);
        if (index >= 0) {
            *array = &program->arrays[index];
            return run;
        }
    }
    g_assert_not_reached();
}

static bool output_possible(const Experiment *experiment, const char *name, const char *path,
                            Reply *reply) {
    Diagnostics *diagnostics = reply->diagnostics;
    if (!names_something(OPTION_OUT, name, experiment->programs, experiment->program_count,
                         diagnostics))
        return false;
    DataFormat format;
    if (!find_format(path, &format))
        return refuse_usage(diagnostics,
                            "--out %s=%s must end in .csv, .tsv, .txt, .npy or .png, or be - for "
                            "standard output",
                            name, path);
    if (is_standard_output(path) && reply->json)
        return refuse_usage(diagnostics,
                            "--out %s=%s and --json both need standard output; name a file", name,
                            path);
    if (is_standard_output(path) && !reply->data)
        reply->data = g_string_new(NULL);
    DataRequest request = {.file = path, .diagnostics = diagnostics};
    writing_run(experiment, name, &request.array);
    return data_can_write(&request, format) && is_writable(path, diagnostics);
}

bool outputs_possible(const Experiment *experiment, const Options *options, Reply *reply) {
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **text = options->values[OPTION_OUT]; text && *text; text++) {
        g_auto(GStrv) pair = option_pair(OPTION_OUT, *text, reply->diagnostics);
        if (!pair || !output_possible(experiment, pair[0], pair[1], reply))
            return false;
        g_autofree char *target = follow_links(pair[1]);
        if (!is_written_in_place(pair[1]) &&
            !g_hash_table_add(files, g_canonicalize_filename(target, NULL)))
            return refuse_usage(reply->diagnostics, "--out names the file %s twice", pair[1]);
    }
    return true;
}

// As in .expect, an array that is never copied back means the host's copy.
static bool encode(const Outcome *outcome, const DataRequest *request, GString *bytes) {
    const Array *array = request->array;
    unsigned index = (unsigned)(array - outcome_program(outcome)->arrays);
    const void *elements = run_array(outcome->run, index);
    g_autofree void *zeros = NULL;
    if (array_is_input(array) && !array_is_output(array)) {
        elements = run_job(outcome->run)->initial[index];
        zeros = elements ? NULL : g_malloc0(array_bytes(array));
    }
    DataFormat format;
    find_format(request->file, &format);
    return data_write(request, format, zeros ? zeros : elements, bytes);
}

static void mention_disagreement(const Outcome *outcomes, const DataRequest *request,
                                 Reply *reply) {
    const Program *program = outcome_program(&outcomes[1]);
    MatchKind kind =
        outcomes_match(&outcomes[1], &outcomes[0], (unsigned)(request->array - program->arrays))
            .kind;
    if (kind == MATCH_DIFFERENT || kind == MATCH_OTHER_SHAPE)
        reply_note(reply, "the two runs disagree on %s; what was written is from %s on %s",
                   request->array->name, program->file, run_machine(outcomes[1].run)->name);
}

static void write_output(const Experiment *experiment, const Outcome *outcomes, const char *name,
                         const char *path, Reply *reply) {
    DataRequest request = {.file = path, .notes = reply->notes, .diagnostics = reply->diagnostics};
    unsigned run = writing_run(experiment, name, &request.array);
    bool written;
    if (is_standard_output(path)) {
        g_string_append(reply->data, reply->data->len ? "\n" : "");
        written = encode(&outcomes[run], &request, reply->data);
    } else {
        g_autoptr(GString) bytes = g_string_new(NULL);
        written = encode(&outcomes[run], &request, bytes) &&
                  write_file(path, bytes->str, bytes->len, reply->diagnostics);
    }
    if (written && run == 1)
        mention_disagreement(outcomes, &request, reply);
}

void outputs_write(const Experiment *experiment, const Outcome *outcomes, unsigned count,
                   Reply *reply) {
    bool finished = count == experiment->run_count && !interrupt_noted(), sound = finished;
    for (unsigned i = 0; i < count; i++) {
        finished &= outcomes[i].finished;
        sound &= outcome_is_sound(&outcomes[i]);
    }
    for (char **text = experiment->outputs; text && *text; text++) {
        g_auto(GStrv) pair = option_pair(OPTION_OUT, *text, reply->diagnostics);
        // A wrong answer replaces no file, but is worth a look.
        if (sound || (finished && is_standard_output(pair[1])))
            write_output(experiment, outcomes, pair[0], pair[1], reply);
        else
            reply_note(reply, "the run did not succeed, so nothing was written to %s",
                       strcmp(pair[1], "-") == 0 ? "standard output" : pair[1]);
    }
}
