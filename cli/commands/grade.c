// gpusim grade
#include "cli/command.h"
#include "cli/grade/mark.h"
#include "cli/grade/pool.h"
#include "cli/grade/report.h"
#include "front/stream.h"
#include "front/string_list.h"
#include "sim/bundle.h"

static GPtrArray *find_submissions(const char *specification, const Options *options,
                                   Diagnostics *diagnostics) {
    g_autoptr(Strings) paths = strings_new();
    for (unsigned i = 2; i < options->words->len; i++)
        strings_add(paths, options->words->pdata[i], NULL);
    for (char **path = options->arguments; path && *path; path++)
        strings_add(paths, *path, NULL);
    bool for_one = options->given & TAKES(GRADESCOPE);
    if (!paths->len || (for_one && paths->len > 1)) {
        refuse_usage(diagnostics, "after the specification, name %s",
                     for_one
                         ? "one student's file or folder, which is all that --gradescope reports"
                         : "the submissions, or a folder of them");
        return NULL;
    }
    g_ptr_array_add(paths, NULL);
    GPtrArray *roster = roster_new((char **)paths->pdata, specification, diagnostics);
    if (roster && for_one)
        roster_keep_one(roster, strings_at(paths, 0));
    return roster;
}

// So that a mistake there shows before the wait, not after it.
static bool outputs_are_possible(const Options *options, Diagnostics *diagnostics) {
    const char *folder = option_text(options, OPTION_FEEDBACK, NULL);
    const char *results = option_text(options, OPTION_GRADESCOPE, NULL);
    if (options->given & TAKES(CSV) && options->given & TAKES(JSON))
        return refuse_usage(diagnostics, "choose --csv or --json, not both");
    return (!folder || make_folder(folder, diagnostics)) &&
           (!results || stream_can_create(results, diagnostics));
}

// A missing compiler is not the students' fault, so it stops everything.
static bool find_tools(const Spec *spec, const GPtrArray *roster, Toolchain **tools, Reply *reply) {
    bool has_cuda = false;
    for (unsigned i = 0; i < roster->len; i++) {
        const Entry *entry = roster->pdata[i];
        has_cuda |= !entry->refusal && is_cuda_source(entry->path);
    }
    if (!has_cuda)
        return true;
    g_autoptr(Flags) flags = flags_new();
    if (spec->compiler)
        flags_set(flags, SETTING_COMPILER, spec->compiler);
    *tools = toolchain_find(flags, reply->diagnostics);
    if (*tools && reply->json)
        json_object_set_new(reply->json, "compiler", json_string(toolchain_name(*tools)));
    // One submission is a student's own trial, and the specification is not theirs to change.
    if (*tools && !spec->compiler && roster->len > 1 &&
        ((Case *)spec->cases->pdata[0])->program->requirement_count)
        reply_note(reply,
                   "counters depend on the compiler, here %s; for the same grades everywhere, add "
                   "'.grade --compiler %s' to %s",
                   toolchain_name(*tools), toolchain_name(*tools), spec->file);
    return *tools != NULL;
}

static void report_losses(const json_t *results, Diagnostics *diagnostics) {
    size_t i, count = json_array_size(results), failed = 0;
    const json_t *result;
    json_array_foreach (results, i, result)
        failed += *text_in(result, "problem") != '\0';
    if (failed && count == 1)
        diagnostics_add(diagnostics, DIAG_EXPECT, NULL, NOWHERE, "not every check was passed");
    else if (failed)
        diagnostics_add(diagnostics, DIAG_EXPECT, NULL, NOWHERE,
                        "%zu of %zu submissions did not pass every check", failed, count);
}

static void note_crashes(const json_t *results, Reply *reply) {
    const json_t *result, *mark;
    size_t i, c;
    json_array_foreach (results, i, result)
        json_array_foreach (json_object_get(result, "cases"), c, mark)
            if (g_str_has_prefix(text_in(mark, "problem"), CRASH_MESSAGE))
                reply_note(reply, "a crash may be no fault of the student's, so mark %s by hand",
                           text_in(result, "file"));
}

static void publish(const Spec *spec, json_t *results, const Options *options, Reply *reply) {
    note_crashes(results, reply);
    if (reply->json)
        export_json(spec, results, reply->json);
    else if (options->given & TAKES(CSV))
        export_csv(spec, results, reply->text);
    else if (json_array_size(results) == 1)
        report_feedback(json_array_get(results, 0), false, reply->text);
    else
        report_table(spec, results, reply->text);
    if (options->given & TAKES(FEEDBACK))
        export_feedback(results, option_text(options, OPTION_FEEDBACK, NULL), reply->diagnostics);
    if (options->given & TAKES(GRADESCOPE))
        export_gradescope(json_array_get(results, 0), option_text(options, OPTION_GRADESCOPE, NULL),
                          reply->diagnostics);
    else
        report_losses(results, reply->diagnostics);
}

static void perform(const char *file, const Options *options, Reply *reply) {
    RunOptions host;
    g_autoptr(GPtrArray) roster = find_submissions(file, options, reply->diagnostics);
    if (!roster || !run_options_read(options, &host, reply->diagnostics))
        return;
    g_autoptr(Spec) spec = spec_load(file, options, reply);
    g_autoptr(Toolchain) tools = NULL;
    if (!spec || !find_tools(spec, roster, &tools, reply) ||
        !outputs_are_possible(options, reply->diagnostics))
        return;
    g_autoptr(json_t) results =
        pool_grade(spec, roster, tools, host.threads ? host.threads : g_get_num_processors(),
                   reply->diagnostics);
    if (results)
        publish(spec, results, options, reply);
}

const Command grade_command = {
    .name = "grade",
    .argument = "SPEC",
    .more_arguments = "SUBMISSION...",
    .summary = "mark students' kernels against a lecturer's data and checks",
    .details = "Runs each submission's kernels on the sizes and data of SPEC, a .s file, and\n"
               "awards the points of its .expect and .require lines. Races and reads of\n"
               "uninitialised values count as wrong. A SUBMISSION is a .s file, a .cu file or\n"
               "a folder of them. One gets its feedback; several get a table.\n",
    .examples =
        "  gpusim grade spec.s mine.cu                     one file, with feedback\n"
        "  gpusim grade spec.s class/ --feedback replies/  a class, and a text for each\n"
        "  gpusim grade spec.s class/ --csv > grades.csv   for a spreadsheet\n"
        "  gpusim grade matadd.s mine.s -D N=100           any program is a specification\n",
    .options = CASE_OPTIONS | TAKES(THREADS) | TAKES(COMPILER) | TAKES(CSV) | TAKES(FEEDBACK) |
               TAKES(GRADESCOPE),
    .perform = perform,
};
